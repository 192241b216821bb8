// In Slang a discard does not leave the loop, and Direct3D ends the shader all the same.
// draws: 31
// stores
[[vk::binding(0)]] StructuredBuffer<float> ramp;
[[vk::binding(1)]] RWStructuredBuffer<uint> marks;
[shader("fragment")] float4 main(float4 pixel : SV_Position) : SV_Target {
    uint x = (uint)pixel.x;
    if (x % 2 == 0) discard;
    float slope = ddx_fine(ramp[x]), t = 0;
    while (x % 2 == 0 || t < 20) {
        if (x % 2 == 0) discard;
        t += 1;
    }
    for (int i = 0; i < int(ramp[0]); i++) t += 1;
    marks[x] = 1;
    return t + slope;
}
