#version 450
// Half floats in a storage block, at two-byte offsets.
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_16bit_storage : require
layout(local_size_x = 1) in;

layout(std430, set = 0, binding = 0) readonly buffer In { float16_t a; f16vec3 b; float16_t c; float16_t d[3]; f16mat3x2 m; float e; f16vec2 f; } u;
layout(std430, set = 0, binding = 1) buffer Out { uint o[]; };

uint cursor = 0u;
void put4(vec4 v) { for (int i = 0; i < 4; i++) o[cursor++] = floatBitsToUint(v[i]); }

void main() {
    put4(vec4(u.a, u.b)); put4(vec4(u.c, u.d[0], u.d[int(u.a)], u.d[2])); put4(vec4(u.m[0], u.m[2])); put4(vec4(u.e, u.f, 0.0));
}
