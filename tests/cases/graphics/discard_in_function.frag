// A discard inside a loop inside a function that returns a value.
#version 450
layout(set=0, binding=0) buffer Counts { uint before; uint after; };
layout(location=0) in vec4 q;
layout(location=0) out vec4 color;
float climb(float x) {
    while (true) {
        atomicAdd(before, 1u);
        if (x > 1.2) discard;
        if (x > 0.9) return x;
        x += 0.5;
    }
}
void main() { color = vec4(climb(q.x)); atomicAdd(after, 1u); }
