#version 450
// Narrow integers wrap at their own width. Only Metal has them.
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_shader_8bit_storage : require
layout(local_size_x = 1) in;

layout(std430, set = 0, binding = 0) readonly buffer In { int16_t a; uint16_t b; int8_t c; uint8_t d; u8vec2 e; } u;
layout(std430, set = 0, binding = 1) buffer Out { uint o[]; };

uint cursor = 0u;
void putu(uint v) { o[cursor++] = v; }
void puti(int v) { o[cursor++] = uint(v); }

void main() {
    puti(u.a * u.a); puti((u.a * u.a) >> 3); putu((u.b + u.b) / 3us); putu(uint16_t(u.b * u.b)); puti(-u.c); puti(u.c / int8_t(3));
    putu(~u.d); putu((u.d << 3) >> 2); putu((u.e + u.e.yx).x); putu(uint16_t(u.c)); putu(pack32(u16vec2(u.b, u.a)));
}
