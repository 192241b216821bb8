#version 450
// Half floats whose results are exact: operators, built-ins, conversions and packing.
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 1) in;

layout(std140, set = 0, binding = 0) uniform In { vec4 v; } u;
layout(std430, set = 0, binding = 1) buffer Out { uint o[]; };

uint cursor = 0u;
void putu(uint v) { o[cursor++] = v; }
void puti(int v) { o[cursor++] = uint(v); }
void putf(float v) { o[cursor++] = floatBitsToUint(v); }
void put4(vec4 v) { for (int i = 0; i < 4; i++) o[cursor++] = floatBitsToUint(v[i]); }

void main() {
    f16vec4 h = f16vec4(u.v);
    put4(vec4(h * h.wzyx + 0.5hf)); put4(vec4((h - h - h) / 4.0hf)); put4(vec4(clamp(h, -1.0hf, 2.0hf))); put4(vec4(floor(h)));
    putf(float(dot(h.xy, h.zw))); put4(vec4(f16mat2(h) * h.xy, mix(h.xy, h.zw, lessThan(h.xy, h.zw))));
    puti(int(h.y)); putf(float(float16_t(int(u.v.w)))); putu(packFloat2x16(h.xy)); putf(float(unpackFloat2x16(0x3c00c000u).x));
    putf(float(65504.0hf)); putf(float(mod(h.y, 2.0hf)));
}
