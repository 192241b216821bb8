// Shuffles, scans and quad operations, in two subgroups.
#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer Out { uvec4 results[]; };
void main() {
    uint at = 4u * gl_GlobalInvocationID.x, lane = gl_SubgroupInvocationID;
    uint n = gl_GlobalInvocationID.x * 14u % 23u | 1u;
    uint up = subgroupShuffleUp(n, 2u), down = subgroupShuffleDown(n, 3u);
    results[at] = uvec4(subgroupShuffle(n, 31u - lane), subgroupShuffleXor(n, 5u), up * uint(lane >= 2u), down * uint(lane <= 28u));
    results[at + 1u] = uvec4(subgroupInclusiveAdd(n), subgroupExclusiveMul(n), subgroupMul(n), subgroupAnd(n | 6u));
    results[at + 2u] = uvec4(subgroupQuadSwapHorizontal(n), subgroupQuadSwapVertical(n), subgroupQuadSwapDiagonal(n), subgroupQuadBroadcast(n, 2u));
    results[at + 3u] = uvec4(gl_SubgroupID, gl_NumSubgroups, 0u, 0u);
}
