#version 450
// A chain with many labels, and the default in its middle.
layout(local_size_x = 16) in;
layout(binding = 0) readonly buffer In { uint given[]; };
layout(binding = 1) buffer Out { uint result[]; };

void main() {
    uint id = gl_LocalInvocationIndex, x = given[0];
    switch (int(id) - 2) {
    case 7: x += 1u;
    case -1: case 3: x += 2u;
    case 0: x += 4u;
    case 9: x += 8u; if (id == 2u) break;
    default: x += 16u;
    case 1: case 2: case 4: x += 32u;
    case 12: x += 64u;
    case 5: x += 128u; break;
    case 6: x += 256u;
    }
    result[id] = x;
}
