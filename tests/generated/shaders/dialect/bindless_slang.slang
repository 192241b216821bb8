[[vk::binding(0, 0)]] RWStructuredBuffer<uint> picked;
[[vk::binding(0, 1)]] Texture2D<uint> maps[3];

[shader("compute")]
[numthreads(4, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    picked[lane] = maps[NonUniformResourceIndex(2 - lane % 3)].Load(int3(0));
}
