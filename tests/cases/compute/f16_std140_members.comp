#version 450
// Half floats in a uniform block, whose arrays and columns are 16 bytes apart.
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_16bit_storage : require
layout(local_size_x = 1) in;

layout(std140, set = 0, binding = 0) uniform In { float16_t a; f16vec2 b; float16_t d[2]; f16mat2 m; layout(row_major) f16mat2x3 r; } u;
layout(std430, set = 0, binding = 1) buffer Out { uint o[]; };

uint cursor = 0u;
void put4(vec4 v) { for (int i = 0; i < 4; i++) o[cursor++] = floatBitsToUint(v[i]); }

void main() {
    put4(vec4(u.a, u.b, u.d[int(u.a)])); put4(vec4(u.m[0], u.m[1])); put4(vec4(u.r[1], u.r[0].y));
}
