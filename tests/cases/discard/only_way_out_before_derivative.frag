// A derivative follows, and the loop must end all the same.
// draws: 30
#version 450
layout(binding = 0) readonly buffer Ramp { float ramp[]; };
layout(binding = 1) buffer Marks { uint marks[]; };
layout(location = 0) out vec4 color;
float ten() {
    float sum = 0.0;
    for (int i = 0; i < int(ramp[0]); i++) sum += 1.0;
    return sum;
}
void main() {
    uint x = uint(gl_FragCoord.x);
    float t = 0.0;
    while (true) {
        if (x % 2u == 0u && t > 8.0) discard;
        if (x % 2u == 1u && t == 20.0) break;
        t += 1.0;
    }
    color = vec4(t + ten() + min(abs(dFdyFine(ramp[x])), 1.0));
}
// loses its discarded lanes, which would never leave the first loop.
