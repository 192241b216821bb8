#version 450
// A layout that the targets have anyway costs no padding and no conversion.
// pass: memory wgsl
// stays: OpLoad %mat4v4float
// omits: @size
// pass: memory msl
// omits: _padding
// omits: packed_
layout(std140, binding = 0) uniform In { mat4 m; vec4 v[2]; } u;
layout(std430, binding = 1) buffer Out { vec4 o; };
void main() { o = u.m * u.v[1]; }
