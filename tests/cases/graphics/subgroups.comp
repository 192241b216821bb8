// Votes, ballots, broadcasts, reductions and scans.
#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_vote : require
layout(local_size_x = 16) in;
layout(set=0, binding=0) buffer Out { uvec4 o[]; };
void main() {
    uint id = gl_SubgroupInvocationID, at = gl_GlobalInvocationID.x * 4u, n = gl_GlobalInvocationID.x * 7u % 11u;
    o[at] = uvec4(subgroupAdd(n), subgroupExclusiveAdd(n), subgroupInclusiveMul(n + 1u), subgroupMin(int(n) - 5));
    o[at + 1u] = uvec4(subgroupAny(n == 3u), subgroupAll(n != 4u), subgroupElect(), subgroupBallot(n > 4u).x);
    o[at + 2u] = uvec4(subgroupBroadcast(n, 2u), subgroupBroadcastFirst(n), subgroupXor(n), subgroupMax(float(n)));
    o[at + 3u] = uvec4(id, gl_SubgroupSize, subgroupOr(uvec2(n, id)));
}
