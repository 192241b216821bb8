// HLSL promises the derivative, however long the loops before it are.
// draws: 5000
[[vk::binding(0)]] StructuredBuffer<float> ramp;
float4 main(float4 pixel : SV_Position) : SV_Target {
    uint x = (uint)pixel.x;
    float sum = 0;
    for (int i = 0; i < 2000; i++) {
        if (x % 2 == 0) discard;
        sum += x;
    }
    for (float t = 0; t < 3000; t += 1) {
        clip((float)(x % 2) - 0.5);
        sum += x;
    }
    return ddx_fine(sum);
}
