// Every atomic on a texture, signed and unsigned, each in a row of its own.
#version 450
#extension GL_KHR_memory_scope_semantics : require
layout(local_size_x = 4) in;
layout(binding = 0, r32ui) uniform uimage2D counts;
layout(binding = 1, r32i) uniform iimage2D signs;
layout(binding = 2) buffer Out { uvec4 before[]; };
void main() {
    int x = int(gl_GlobalInvocationID.x);
    uint n = gl_GlobalInvocationID.x;
    before[3 * x].x = imageAtomicAdd(counts, ivec2(x, 0), n + 5u);
    before[3 * x].y = imageAtomicMin(counts, ivec2(x, 1), n % 3u);
    before[3 * x].z = imageAtomicMax(counts, ivec2(x, 2), n % 3u);
    before[3 * x].w = imageAtomicAnd(counts, ivec2(x, 3), n);
    before[3 * x + 1].x = imageAtomicOr(counts, ivec2(x, 4), n);
    before[3 * x + 1].y = imageAtomicXor(counts, ivec2(x, 5), n);
    before[3 * x + 1].z = imageAtomicExchange(counts, ivec2(x, 6), n + 9u);
    before[3 * x + 1].w = imageAtomicCompSwap(counts, ivec2(x, 7), 3u - n % 2u * 3u, n + 20u);
    before[3 * x + 2].x = imageAtomicLoad(counts, ivec2(x, 0), gl_ScopeDevice, 0, 0);
    before[3 * x + 2].y = uint(imageAtomicMin(signs, ivec2(x, 0), x - 4));
    before[3 * x + 2].z = uint(imageAtomicMax(signs, ivec2(x, 1), x - 4));
    imageAtomicStore(signs, ivec2(x, 2), -x - 1, gl_ScopeDevice, 0, 0);
}
