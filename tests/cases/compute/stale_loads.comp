#version 450
// A loaded value stays as it was when its variable changes before its use.
layout(local_size_x = 1) in;

layout(std140, set = 0, binding = 0) uniform In { int n; } u;
layout(std430, set = 0, binding = 1) buffer Out { uint o[]; };

uint cursor = 0u;
void putu(uint v) { o[cursor++] = v; }
void puti(int v) { o[cursor++] = uint(v); }

int counter;
int bump() { counter += 10; o[20] += 3u; return counter; }

void main() {
    counter = u.n;
    puti(counter + bump() + counter); putu(o[20] * 100u + uint(bump()) + o[20]);
    int a[3] = int[](1, 2, 3), i = 0;
    a[i] = a[++i] + i++;
    int b[3] = a;
    a[1] = 50;
    puti(b[0]); puti(b[1]); puti(b[2]); puti(i);
    ivec2 v = ivec2(u.n, 7);
    v.yx = v;
    puti(v.x); puti(v.y);
}
