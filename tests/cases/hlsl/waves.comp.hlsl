// A prefix leaves out the lane's own value.
// in: 1 1 1 1
ByteAddressBuffer given : register(t0);
RWStructuredBuffer<uint> result : register(u1);

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) {
    uint one = given.Load(4 * i), bytes;
    given.GetDimensions(bytes);
    result[i] = WavePrefixSum(one);              // want: 0 1 2 3
    result[4 + i] = WavePrefixProduct(2 * one);  // want: 1 2 4 8
    result[8 + i] = WavePrefixCountBits(i != 1); // want: 0 1 1 2
    result[12] = WaveActiveSum(one);             // want: 4
    result[13] = WaveActiveCountBits(i > 0);     // want: 3
    result[14] = bytes;                          // want: 16
}
