// A helper invocation keeps up through thousands of rounds.
// draws: 5000
#version 450
layout(binding = 0) readonly buffer Ramp { float ramp[]; };
layout(binding = 1) buffer Marks { uint marks[]; };
layout(location = 0) out vec4 color;
void main() {
    uint x = uint(gl_FragCoord.x);
    if (x % 2u == 0u) discard;
    float sum = 0.0;
    for (float t = 0.0; t < 500.0 * ramp[0]; t += 1.0) sum += ramp[x];
    color = vec4(dFdxFine(sum));
}
