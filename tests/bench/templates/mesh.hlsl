cbuffer Camera : register(b0) {
    float4x4 viewProjection;
    float4 time;
};

cbuffer MaterialINDEX : register(b0, space1) {
    float4x4 transform;
    float4 tint;
    float4 light;
};

Texture2D albedoMap : register(t1, space1);
SamplerState albedoSampler : register(s2, space1);

struct Surface {
    float4 clip : SV_Position;
    float3 normal : NORMAL;
    float2 uv : TEXCOORD0;
};

[shader("vertex")]
Surface place(float3 position : POSITION, float3 normal : NORMAL, float2 uv : TEXCOORD0) {
    float3 wave = normal * sin(time.x + position.x * INDEX.5) * 0.01;
    Surface surface;
    surface.clip = mul(viewProjection, mul(transform, float4(position + wave, 1)));
    surface.normal = mul((float3x3)transform, normal);
    surface.uv = uv;
    return surface;
}

[shader("pixel")]
float4 shade(Surface surface) : SV_Target {
    float4 albedo = albedoMap.Sample(albedoSampler, surface.uv) * tint;
    return float4(albedo.rgb * (saturate(dot(normalize(surface.normal), light.xyz)) + 0.04), albedo.a);
}
