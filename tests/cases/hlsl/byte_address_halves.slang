// A half shares its word with another view.
// in: 1.5 0x3e00c000
[vk::binding(0)] ByteAddressBuffer source;
[vk::binding(1)] RWByteAddressBuffer result;

[shader("compute")] [numthreads(1, 1, 1)]
void run(uint zero : SV_GroupIndex) {
    result.Store<float>(0, source.Load<float>(0) + source.Load<half>(4 + zero)); // want: -0.5
    result.Store(4, 0x11112222);
    result.Store<half>(6 + zero, source.Load<half>(6));                          // want: 0x3e002222
    result.Store(8, f32tof16(2.0 * f16tof32(source.Load(4))));                   // want: 0xc400
}
