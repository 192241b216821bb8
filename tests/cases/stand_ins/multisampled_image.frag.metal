#include <metal_stdlib>
using namespace metal;

struct Varyings {
    int chosen [[user(locn0), flat]];
};

struct Colors {
    float4 color [[color(0)]];
};

fragment Colors reference_main(Varyings in [[stage_in]], float4 at [[position]], texture2d_ms<float> t [[texture(0)]]) {
    return {t.read(uint2(at.xy), in.chosen) + float4(t.get_width(), t.get_height(), t.get_num_samples(), 0)};
}
