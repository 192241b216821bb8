#include <metal_stdlib>
using namespace metal;

struct Varyings {
    int chosen [[user(locn0), flat]];
    float2 first [[user(locn1), centroid_perspective]];
    float2 second [[user(locn2), centroid_perspective]];
    interpolant<float4, interpolation::perspective> whole [[user(locn3)]];
    float steady [[user(locn4), flat]];
    float3 sloped [[user(locn5), centroid_no_perspective]];
};

struct Colors {
    float4 chosen [[color(0)]];
    float4 members [[color(1)]];
};

fragment Colors reference_main(Varyings in [[stage_in]]) {
    float2 element = in.chosen % 2 == 0 ? in.first : in.second;
    return {float4(element, in.whole.interpolate_at_sample(1).zw), float4(in.steady, in.sloped[in.chosen], 0, 1)};
}
