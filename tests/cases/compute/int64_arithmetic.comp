#version 450
// 64-bit integers, which only Metal has.
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 1) in;

layout(std140, set = 0, binding = 0) uniform In { int64_t a; uint64_t b; i64vec2 c; } u;
layout(std430, set = 0, binding = 1) buffer Out { uint o[]; };

uint cursor = 0u;
void putu(uint v) { o[cursor++] = v; }
void putf(float v) { o[cursor++] = floatBitsToUint(v); }

void putl(uint64_t v) { putu(uint(v)); putu(uint(v >> 32)); }

void main() {
    putl(u.a * u.c.x); putl(u.a / 7l); putl(u.a >> 35); putl(u.b >> 35); putl(u.b % 1000003ul); putl(min(u.a, u.c.y));
    putl(int64_t(int(u.a))); putl(packUint2x32(unpackUint2x32(u.b).yx)); putl(0x8000000000000001ul + u.b); putf(float(u.c.x));
}
