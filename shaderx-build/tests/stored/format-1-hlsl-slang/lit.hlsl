#include "common.hlsli"
struct Varyings { float4 position : SV_Position; float4 tint : COLOR0; float2 uv : TEXCOORD0; };
Texture2D albedo;
SamplerState smooth;

Varyings VSMain(float3 position : POSITION, float2 uv : TEXCOORD0) {
    Varyings result = { mul(transform, float4(position, gain)), float4(tint, 1), uv };
    return result;
}

float4 PSMain(float2 uv : TEXCOORD0) : SV_Target { return albedo.Sample(smooth, uv); }
