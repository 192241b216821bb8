// The plain alpha test.
// draws: 1
// stores
#version 450
layout(binding = 0) readonly buffer Ramp { float ramp[]; };
layout(binding = 1) buffer Marks { uint marks[]; };
layout(location = 0) out vec4 color;
void main() {
    uint x = uint(gl_FragCoord.x);
    if (x % 2u == 0u) discard;
    marks[x] = 1u;
    color = vec4(dFdxFine(ramp[x]));
}
