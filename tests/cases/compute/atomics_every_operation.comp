#version 450
// Every atomic operation, signed and unsigned, with the values that they return.
layout(local_size_x = 1) in;

layout(std140, set = 0, binding = 0) uniform In { int n; } u;
layout(std430, set = 0, binding = 1) buffer Out { uint o[]; };

uint cursor = 0u;
void putu(uint v) { o[cursor++] = v; }
void puti(int v) { o[cursor++] = uint(v); }

shared int s[2];
shared uint w;

void main() {
    s[1] = u.n; w = uint(u.n);
    puti(atomicMax(s[1], 3)); puti(atomicMin(s[1], -9)); puti(atomicAdd(s[1], u.n)); puti(atomicAnd(s[1], 0x7ff6));
    puti(atomicOr(s[1], 1)); puti(atomicXor(s[1], u.n)); puti(atomicCompSwap(s[1], 0, 1)); puti(atomicCompSwap(s[1], s[1], 77));
    puti(atomicExchange(s[1], 5)); puti(s[1]);
    putu(atomicMax(w, 3u)); putu(atomicMin(w, 3u)); putu(w);
}
