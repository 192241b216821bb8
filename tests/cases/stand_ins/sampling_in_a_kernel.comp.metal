#include <metal_stdlib>
using namespace metal;

float2 uv_of(uint id) {
    return float2(id * id, id) / 64;
}

kernel void reference_main(
    texture2d_array<float> layers [[texture(0)]],
    sampler s [[sampler(0)]],
    depth2d<float> shadow [[texture(1)]],
    sampler comparing [[sampler(1)]],
    device float4* colors [[buffer(0)]],
    uint id [[thread_index_in_threadgroup]]
) {
    float2 dx = uv_of(id | 1) - uv_of(id & ~1u), dy = uv_of(id | 2) - uv_of(id & ~2u);
    colors[id] = layers.sample(s, uv_of(id), 1, gradient2d(4 * dx, 4 * dy));
    colors[8 + id] = float4(shadow.sample_compare(comparing, uv_of(id), 0.5f, gradient2d(dx, dy)));
}
