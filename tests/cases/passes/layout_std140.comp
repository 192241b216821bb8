#version 450
// Scalars and short columns are spread to 16 bytes, and a scalar follows a vec3.
// pass: memory wgsl
// comes: OpName %Padded
// goes: MatrixStride 16
// emits: weights: array<Padded, 3>
// emits: @size(16) value: f32
// emits: @size(16) value: vec2f
// pass: memory msl
// emits: packed_float3 direction_;
// emits: __builtin_offsetof(In_, power_) == 92
layout(std140, binding = 0) uniform In { float weights[3]; mat2 turn; vec3 direction; float power; } u;
layout(std430, binding = 1) buffer Out { vec4 o; };
void main() { o = vec4(u.turn * u.direction.xy, u.weights[gl_WorkGroupID.x], u.power); }
