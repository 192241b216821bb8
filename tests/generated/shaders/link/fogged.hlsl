// `plain` fits `paint` in only one variant, so that pair is not offered.
struct Full { float4 position : SV_Position; float4 color : COLOR; float fog : DEPTH_CUE; };
struct Plain { float4 position : SV_Position; float4 color : COLOR; };

float4 corner(uint index) { return float4((index & 1) * 4.0 - 1, (index >> 1) * 4.0 - 1, 0, 1); }

[shader("vertex")] Full full(uint index : SV_VertexID) {
    Full result = { corner(index), float4(1, 0, 0, 1), 1 };
    return result;
}

[shader("vertex")] Plain plain(uint index : SV_VertexID) {
    Plain result = { corner(index), float4(0, 1, 0, 1) };
    return result;
}

#ifdef FOG
cbuffer Fog { float4 haze; };
[shader("pixel")] float4 paint(float fog : DEPTH_CUE, float4 color : COLOR) : SV_Target { return color + fog * haze; }
#else
[shader("pixel")] float4 paint(float4 color : COLOR) : SV_Target { return color; }
#endif
