#include <metal_stdlib>
using namespace metal;

struct Varyings {
    float2 uv [[user(locn0)]];
};

struct Colors {
    float4 sampled [[color(0)]];
    float4 fetched [[color(1)]];
    float4 gathered [[color(2)]];
};

fragment Colors reference_main(Varyings in [[stage_in]], texture2d<float> t [[texture(0)]], sampler s [[sampler(0)]]) {
    return {t.sample(s, in.uv), t.read(uint2(abs(in.uv) * 8), 1), t.gather(s, in.uv, int2(0), component::z)};
}
