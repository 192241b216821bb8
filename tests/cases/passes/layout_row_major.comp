#version 450
// The block's qualifier reaches the matrix in its struct, and one element is read by itself.
// pass: memory wgsl
// goes: RowMajor
// comes: OpTranspose
// emits: frame: mat3x4f
// omits: loop
layout(std430, binding = 1) buffer Out { vec3 o; };
struct Bone { mat4x3 frame; };
layout(std140, binding = 0, row_major) uniform In { Bone bones[64]; } u;
void main() { o = u.bones[gl_WorkGroupID.x].frame * vec4(1.0); }
