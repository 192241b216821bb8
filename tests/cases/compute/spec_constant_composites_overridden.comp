#version 450
// Vectors, swizzles and selections made of constants that are set at pipeline creation.
layout(local_size_x = 1) in;

layout(std140, set = 0, binding = 0) uniform In { int n; } u;
layout(std430, set = 0, binding = 1) buffer Out { uint o[]; };

uint cursor = 0u;
void putu(uint v) { o[cursor++] = v; }
void puti(int v) { o[cursor++] = uint(v); }
void putf(float v) { o[cursor++] = floatBitsToUint(v); }

layout(constant_id = 1) const int A = 3;
layout(constant_id = 4) const bool FLAG = false;
layout(constant_id = 9) const float GAIN = 1.0;
const ivec3 V = ivec3(A, A * 2, 7);
const ivec2 W = V.zx - ivec2(1);
const uint PICKED = FLAG && A < 0 ? uint(A) >> 28 : 5u;
const vec2 G = vec2(GAIN, 2.0);

void main() {
    puti(V[u.n]); puti(W.x); puti(W.y); putu(PICKED); putf(G.x * G.y); puti(A / 4); puti(~A);
}
