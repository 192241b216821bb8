RWStructuredBuffer<uint64_t> words : register(u0);

[numthreads(2, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    words[lane] = words[lane] * 0x100000001ull + (words[lane] >> 33);
}
