// The methods of HLSL textures, with unsigned coordinates and narrow texels.
Texture2D<float2> sheet : register(t0);
Texture2DArray pages : register(t1);
SamplerState bilinear : register(s0);
struct Colors { float4 a : SV_Target0; float4 b : SV_Target1; float4 c : SV_Target2; float4 d : SV_Target3; };
Colors main(float4 at : SV_Position, float4 q : TEXCOORD0) {
    uint width, height, levels;
    sheet.GetDimensions(1, width, height, levels);
    clip(q.x - 0.1);
    Colors colors;
    colors.a = float4(sheet.SampleBias(bilinear, q.xy, 1.0), sheet[uint2(at.xy)]);
    colors.b = pages.SampleLevel(bilinear, q.xyz, 1.0, int2(1, 2)) + pages.Load(int4(at.xy / 2, 1, 1));
    colors.c = pages.GatherGreen(bilinear, q.xyz);
    colors.d = float4(width, height, levels, ddx(q.x));
    return colors;
}
