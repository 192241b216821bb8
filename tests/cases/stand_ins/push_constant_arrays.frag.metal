// The block is read as floats, at the offsets of the scalar layout.
#include <metal_stdlib>
using namespace metal;

struct Colors {
    float4 first [[color(0)]];
    float4 second [[color(1)]];
};

fragment Colors reference_main(constant float* setup [[buffer(0)]], float4 position [[position]]) {
    int cell = int(position.x);
    constant float* weights = setup + 4;
    constant float* lamps = setup + 10;
    constant float* lamp = lamps + 3 * (cell % 2);
    constant float* rows = setup + 16;
    float3 turned = 0;
    for (int row = 0; row < 3; row++) {
        turned[row] = rows[2 * row] * lamp[1] + rows[2 * row + 1] * lamp[2] + rows[2 * row + cell % 2];
    }
    float3 tint = float3(setup[1], setup[2], setup[3]) * setup[0];
    return {float4(tint, weights[cell % 6] + weights[5 - cell % 6]), float4(turned, lamp[0] + lamps[5])};
}
