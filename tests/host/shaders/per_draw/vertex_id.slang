[shader("vertex")] float4 vs(uint id : SV_VertexID) : SV_Position { return float4(float2((id << 1) & 2, id & 2) * 2 - 1, 0, 1); }
[shader("fragment")] float4 fs() : SV_Target { return float4(0, 1, 0, 1); }
