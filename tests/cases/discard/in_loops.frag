// The discarded fragment must finish both loops, of which only the first is plainly counted.
// draws: 12
#version 450
layout(binding = 0) readonly buffer Ramp { float ramp[]; };
layout(binding = 1) buffer Marks { uint marks[]; };
layout(location = 0) out vec4 color;
void main() {
    uint x = uint(gl_FragCoord.x);
    float sum = 0.0;
    for (int i = 0; i < 4; i++) {
        sum += ramp[x];
        if (x % 2u == 1u || i != 1) continue;
        discard;
    }
    for (float t = 0.0; t < ramp[0] - 2.0; t += 1.0) {
        if (x % 2u == 0u && t == 3.0) discard;
        sum += ramp[x];
    }
    color = vec4(dFdxFine(sum));
}
