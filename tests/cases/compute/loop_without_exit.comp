#version 450
// A loop that would never end, in a branch that is not taken.
layout(std430, set = 0, binding = 0) readonly buffer In { uint i[]; };
layout(std430, set = 0, binding = 1) buffer Out { uint o[]; };

void main() {
    o[0] = 7;
    if (i[0] == 1) {
        for (;;) { o[1] += 1; }
    }
}
