#include <metal_stdlib>
using namespace metal;

struct Varyings {
    vertex_value<float2> uv [[user(locn0)]];
    int chosen [[user(locn1), flat]];
    vertex_value<uint> id [[user(locn2)]];
    vertex_value<float> weight [[user(locn3)]];
};

struct Colors {
    float4 uv [[color(0)]];
    float4 members [[color(1)]];
};

fragment Colors reference_main(Varyings in [[stage_in]], float3 weights [[barycentric_coord, center_perspective]]) {
    float2 uv[] = {in.uv.get(vertex_index::first), in.uv.get(vertex_index::second), in.uv.get(vertex_index::third)};
    return {
        float4(weights.x * uv[0] + weights.y * uv[1] + weights.z * uv[2], uv[in.chosen]),
        float4(in.id.get(vertex_index::third), in.weight.get(vertex_index::second), 0, 1),
    };
}
