// A discarded fragment has no part in a subgroup operation, though it stays for the derivative.
// draws: 1
#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(binding = 0) readonly buffer Ramp { float ramp[]; };
layout(binding = 1) buffer Marks { uint marks[]; };
layout(location = 0) out vec4 color;
void main() {
    uint x = uint(gl_FragCoord.x);
    if (x % 2u == 0u) discard;
    color = vec4(float(subgroupAdd(1u - x % 2u)) + dFdxFine(ramp[x]));
}
