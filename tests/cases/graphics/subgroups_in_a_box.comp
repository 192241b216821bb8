// Subgroup ids in a workgroup of three dimensions, which naga does not allow.
#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 8, local_size_y = 2, local_size_z = 2) in;
layout(set=0, binding=0) buffer Out { uvec4 o[]; };
uint row() { return gl_LocalInvocationID.y; }
void main() {
    uint at = 2u * (gl_WorkGroupID.x * 48u + gl_LocalInvocationIndex);
    o[at] = uvec4(gl_GlobalInvocationID, row());
    o[at + 1u] = uvec4(gl_LocalInvocationID.zx, gl_WorkGroupSize.y, gl_SubgroupInvocationID - subgroupExclusiveAdd(1u));
}
