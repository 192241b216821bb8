// Normalised integers out of a word.
#version 450
layout(location = 0) in float seed;
layout(location = 0) out vec4 color[3];
void main() {
    uint word = floatBitsToUint(seed) * 2654435761u;
    color[0] = unpackUnorm4x8(word);
    color[1] = unpackSnorm4x8(word);
    color[2] = vec4(unpackUnorm2x16(word), unpackSnorm2x16(word));
}
