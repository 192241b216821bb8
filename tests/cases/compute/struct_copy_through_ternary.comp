#version 450
// Some releases of glslang store the buffer's struct in the temporary without converting it.
struct Pair { uint first; uint second; };
layout(std430, set = 0, binding = 0) readonly buffer In { uint pick; Pair pairs[]; };
layout(std430, set = 0, binding = 1) buffer Out { uint o[]; };
shared Pair kept[2];

void main() {
    kept[0] = Pair(1, 2);
    for (uint index = 0; index < 2; index++) {
        Pair pair = index == pick ? kept[index] : pairs[index];
        o[index] = 10 * pair.first + pair.second;
    }
}
