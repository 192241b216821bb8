// HLSL packs each scalar into the padding at the end of what comes before it.
cbuffer Tail : register(b0) {
    float2 pairs[2];
    float afterArray;
    float3x3 rotation;
    float afterMatrix;
};

RWStructuredBuffer<float> output : register(u1);

[numthreads(1, 1, 1)]
void main() {
    output[0] = pairs[1].y;
    output[1] = afterArray;
    output[2] = rotation[2][2];
    output[3] = afterMatrix;
}
