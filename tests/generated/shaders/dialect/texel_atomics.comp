#version 450
layout(local_size_x = 4) in;
layout(binding = 0, r32ui) uniform uimage2D counts;

void main() {
    uint lane = gl_LocalInvocationIndex;
    imageAtomicAdd(counts, ivec2(0, 0), lane + 1);
    imageAtomicMax(counts, ivec2(1, 0), 7 * lane);
    imageAtomicOr(counts, ivec2(2 + lane / 2, 0), 1u << lane);
}
