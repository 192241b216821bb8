// One buffer is read and written as several types.
// in: 1.5 7 -3 0x3e00c000 1.0 2.0 3.0 4.0 5.0 6.0
ByteAddressBuffer source : register(t0);
RWByteAddressBuffer result : register(u1);
ByteAddressBuffer unused : register(t2);
struct Mixed { float x; uint n; int m; };

float read(ByteAddressBuffer buffer, uint at) { return buffer.Load<float>(at); }

[numthreads(1, 1, 1)]
void main(uint zero : SV_GroupIndex) {
    result.Store<float>(0, read(source, zero) * 2);                   // want: 3.0
    result.Store(4, source.Load(4));                                  // want: 7
    Mixed mixed = source.Load<Mixed>(zero);
    result.Store<int>(8, mixed.m * mixed.n);                          // want: -21
    result.Store(12, source.Load4(16).w);                             // want: 4.0
    result.Store<float4>(16, source.Load<float4>(16).wzyx);           // want: 4.0 3.0 2.0 1.0
    result.Store<float3>(32, source.Load<float3>(20 + zero));         // want: 2.0 3.0 4.0
    result.Store3(44, source.Load3(16));                              // want: 1.0 2.0 3.0
    result.Store<Mixed>(56, mixed);                                   // want: 1.5 7 -3
    uint before, bytes;
    result.InterlockedAdd(68, 5, before);
    result.InterlockedMax(68, 9, before);                             // want: 9
    source.GetDimensions(bytes);
    result.Store2(72, uint2(before, bytes));                          // want: 5 40
    result.Store<float2>(80, source.Load<float2x2>(16)[0]);           // want: 1.0 3.0
}
