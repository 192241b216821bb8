// Even columns are cut out, as by an alpha test. In HLSL the derivative stays defined after that.
// draws: 1
// stores
StructuredBuffer<float> ramp : register(t0);
RWStructuredBuffer<uint> marks : register(u1);
float4 main(float4 pixel : SV_Position) : SV_Target {
    uint x = (uint)pixel.x;
    clip((x & 1) == 0 ? -1.0 : 1.0);
    InterlockedMax(marks[x], 1);
    return ddx_fine(ramp[x]);
}
