#version 450
// Built-ins with several results, on vectors and into parts of variables.
layout(local_size_x = 1) in;

layout(std140, set = 0, binding = 0) uniform In { vec2 f; ivec2 i; } u;
layout(std430, set = 0, binding = 1) buffer Out { uint o[]; };

uint cursor = 0u;
void putu(uint v) { o[cursor++] = v; }
void puti(int v) { o[cursor++] = uint(v); }
void putf(float v) { o[cursor++] = floatBitsToUint(v); }

void main() {
    ivec3 exponent = ivec3(9);
    vec2 fraction = frexp(u.f, exponent.zx);
    putf(fraction.x); putf(fraction.y); puti(exponent.x); puti(exponent.y); puti(exponent.z);
    ivec2 high, low;
    imulExtended(u.i, ivec2(-2147483647 - 1, u.i.x), high, low);
    puti(high.x); puti(high.y); puti(low.x); puti(low.y);
    uvec2 parts[2];
    umulExtended(uvec2(u.i), uvec2(u.i.yx), parts[0], parts[1]);
    putu(parts[0].x); putu(parts[1].y);
}
