// The caller takes the derivative of what the function returns.
// draws: 3
// stores
#version 450
layout(binding = 0) readonly buffer Ramp { float ramp[]; };
layout(binding = 1) buffer Marks { uint marks[]; };
layout(location = 0) out vec4 color;
void cut() { discard; }
float tested(uint x) {
    if (x % 2u == 0u) cut();
    return 3.0 * ramp[x];
}
float slope(float value) { return dFdxFine(value); }
void main() {
    uint x = uint(gl_FragCoord.x);
    color = vec4(slope(tested(x)));
    atomicOr(marks[x], 1u);
}
