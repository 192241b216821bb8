#include <metal_stdlib>
using namespace metal;

struct Varyings {
    float2 uv [[user(locn0)]];
};

struct Colors {
    float4 color [[color(0)]];
};

fragment Colors reference_main(Varyings in [[stage_in]], texture2d<float> t [[texture(0)]], sampler s [[sampler(0)]]) {
    sparse_color<float4> read = t.sparse_sample(s, in.uv);
    return {float4(read.value().xyz, read.resident())};
}
