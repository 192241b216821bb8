// A discard in a called function is the only way out of each loop.
// draws: 30
// stores
#version 450
layout(binding = 0) readonly buffer Ramp { float ramp[]; };
layout(binding = 1) buffer Marks { uint marks[]; };
layout(location = 0) out vec4 color;
float ten() {
    float sum = 0.0;
    for (int i = 0; i < int(ramp[0]); i++) sum += 1.0;
    return sum;
}
float march(float t, uint x) {
    if (t > 8.0 && x % 2u == 0u) discard;
    return t + 1.0;
}
void main() {
    uint x = uint(gl_FragCoord.x);
    float t = 0.0;
    while (x % 2u == 0u || t < 20.0) t = march(t, x);
    for (t = 0.0; x % 2u == 0u || t < 20.0; t = march(t, x)) {}
    color = vec4(t + ten());
    marks[x] = 1u;
}
