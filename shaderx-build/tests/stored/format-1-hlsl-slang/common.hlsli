cbuffer Scene : register(b0) { float4x4 transform; float gain; float3 tint; };
