// `atomic_store` takes its value first, and every other atomic on a texture takes it last.
#version 450
#extension GL_KHR_memory_scope_semantics : require
layout(local_size_x = 1) in;
layout(binding = 0, r32ui) uniform uimage2D image;
void main() { imageAtomicStore(image, ivec2(1, 2), 7u, gl_ScopeDevice, 0, 0); }
