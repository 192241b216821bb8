#include <metal_stdlib>
using namespace metal;

struct Varyings {
    float2 uv [[user(locn0)]];
};

struct Colors {
    float4 sampled [[color(0)]];
    float4 fetched [[color(1)]];
    float4 gathered [[color(2)]];
    float4 compared [[color(3)]];
    float4 gathered_compared [[color(4)]];
    float4 loaded [[color(5)]];
    float4 four_offsets [[color(6)]];
};

float4 marked(sparse_color<float4> read) {
    return float4(read.resident(), read.value().xyw);
}

fragment Colors reference_main(
    Varyings in [[stage_in]],
    texture2d<float> plain [[texture(0)]],
    sampler s [[sampler(0)]],
    depth2d<float> shadow [[texture(1)]],
    sampler comparing [[sampler(1)]],
    texture2d<float, access::read> image [[texture(2)]]
) {
    uint2 at = uint2(abs(in.uv) * 8);
    sparse_color<float> lit = shadow.sparse_sample_compare(comparing, in.uv, 0.4f);
    sparse_color<float4> a = plain.sparse_gather(s, in.uv, int2(0, 1));
    sparse_color<float4> b = plain.sparse_gather(s, in.uv, int2(2, 3));
    sparse_color<float4> c = plain.sparse_gather(s, in.uv, int2(-4, 5));
    sparse_color<float4> d = plain.sparse_gather(s, in.uv, int2(6, -7));
    return {
        marked(plain.sparse_sample(s, in.uv, bias(0.5f), min_lod_clamp(1.5f))),
        marked(plain.sparse_read(at + uint2(1, 2), 1)),
        marked(plain.sparse_gather(s, in.uv, int2(0), component::z)),
        float4(lit.resident(), float3(lit.value())),
        marked(shadow.sparse_gather_compare(comparing, in.uv, 0.6f)),
        marked(image.sparse_read(at)),
        float4(a.resident() && b.resident() && c.resident() && d.resident(), a.value().w, b.value().w, d.value().w),
    };
}
