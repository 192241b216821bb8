// The steps of the bloom chain. Each draws one triangle over its target.
struct Step {
    float threshold;
    float gain;
};

[[vk::push_constant]] ConstantBuffer<Step> step;
[[vk::binding(0, 0)]] Sampler2D source;

struct Varyings {
    float4 position : SV_Position;
    float2 uv : TEXCOORD;
};

[shader("vertex")]
Varyings fullscreen(uint id : SV_VertexID) {
    float2 uv = float2((id << 1) & 2, id & 2);
    return { float4(uv * float2(2, -2) + float2(-1, 1), 0, 1), uv };
}

// A tent filter over what is brighter than the threshold.
[shader("fragment")]
float4 blur(Varyings input) : SV_Target {
    float2 size;
    source.GetDimensions(size.x, size.y);
    float3 sum = 0;
    for (int y = -1; y <= 1; y++) {
        for (int x = -1; x <= 1; x++) {
            float3 color = source.SampleLevel(input.uv + float2(x, y) / size, 0).rgb;
            sum += max(color - step.threshold, 0) * (2 - abs(x)) * (2 - abs(y));
        }
    }
    return float4(sum / 16 * step.gain, 1);
}

[shader("fragment")]
float4 toneMap(Varyings input) : SV_Target {
    return float4(1 - exp(-step.gain * source.SampleLevel(input.uv, 0).rgb), 1);
}
