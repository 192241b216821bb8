#version 450
// A signed scalar amount shifts a vector.
// pass: operators wgsl
// comes: OpBitcast %v2uint
// emits: o >> vec2u(vec2i(u.amount))
layout(binding = 0) uniform In { int amount; } u;
layout(binding = 1) buffer Out { ivec2 o; };
void main() { o = o >> u.amount; }
