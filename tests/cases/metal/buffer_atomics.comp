// The atomics that GLSL has only with scopes, and the barriers and fences of every kind.
#version 450
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_basic : require
layout(local_size_x = 4) in;
layout(binding = 0) buffer Words { uint words[]; };
shared uint common_word;
void main() {
    uint at = 4u * gl_GlobalInvocationID.x;
    atomicStore(words[at], at + 7u, gl_ScopeDevice, 0, 0);
    memoryBarrierBuffer();
    words[at + 1u] = atomicLoad(words[at + 2u], gl_ScopeDevice, 0, 0) + 10u;
    if (gl_LocalInvocationIndex == 0u) atomicStore(common_word, at + 3u, gl_ScopeWorkgroup, 0, 0);
    subgroupBarrier();
    controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup, 0, 0);
    words[at + 3u] = atomicLoad(common_word, gl_ScopeWorkgroup, 0, 0);
}
