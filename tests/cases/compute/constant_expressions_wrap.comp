#version 450
// Operations on constants that WGSL would fold at compile time, and reject for overflow.
layout(local_size_x = 1) in;

layout(std140, set = 0, binding = 0) uniform In { int n; } u;
layout(std430, set = 0, binding = 1) buffer Out { uint o[]; };

uint cursor = 0u;
void putu(uint v) { o[cursor++] = v; }
void puti(int v) { o[cursor++] = uint(v); }

layout(constant_id = 0) const int BIG = 2147483647;
layout(constant_id = 1) const uint SMALL = 1u;

void main() {
    int big = 2147483647, lowest = -2147483647 - 1;
    uint one = 1u;
    puti(big + 1); puti(-lowest); puti(big * big); puti(big << 4); putu(one - 2u); putu(0xffffffffu << one); puti(abs(lowest));
    puti(BIG + 1); puti(BIG * 3); puti(BIG << 4); putu(SMALL - 2u); putu(-SMALL); putu(uint(-BIG)); puti(int(SMALL << 31));
    if (u.n == 99) { puti(BIG / int(SMALL - 1u)); puti(u.n >> (SMALL + 40u)); }
    putu(1u);
}
