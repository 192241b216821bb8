// Structured and byte-address buffers, group memory, and intrinsics that GLSL lacks.
struct Item { float3 at; int id; float2x2 m; };
[[vk::binding(0)]] StructuredBuffer<Item> items;
[[vk::binding(1)]] RWByteAddressBuffer o;
groupshared uint total;

[numthreads(2, 1, 1)]
void main(uint3 thread : SV_DispatchThreadID, uint index : SV_GroupIndex) {
    if (index == 0) total = 0;
    GroupMemoryBarrierWithGroupSync();
    Item item = items[thread.x];
    InterlockedAdd(total, countbits(uint(item.id)));
    GroupMemoryBarrierWithGroupSync();
    uint count, stride;
    items.GetDimensions(count, stride);
    uint base = index * 48;
    o.Store4(base, asuint(float4(saturate(item.at.x), rcp(item.at.y), frac(item.at.z), lerp(item.at.x, item.at.y, 0.5))));
    o.Store4(base + 16, uint4(total, count, firstbithigh(uint(item.id)), f32tof16(item.at.z)));
    o.Store2(base + 32, asuint(mul(item.m, item.at.xy)));
}
