Texture2D<float> occluders : register(t0);
SamplerComparisonState compare : register(s1);
Texture2D albedo : register(t2);
SamplerState smooth : register(s3);
RWStructuredBuffer<float> result : register(u4);
[numthreads(1, 1, 1)] void main() {
    result[0] = albedo.SampleLevel(smooth, 0.5, 0).r;
    result[1] = occluders.SampleCmpLevelZero(compare, 0.5, 0.5);
}
