// Direct3D's structured buffers have no padding. Each word of the input is its own index.
// in: 0.0 1.0 2.0 3.0 4.0 5.0 6.0 7.0 8.0 9.0 10.0 11.0 12.0 13.0 14.0 15.0 16.0 17.0 18.0 19.0 20.0 21.0 22.0 23.0 24.0 25.0 26.0 27.0 28.0 29.0 30.0 31.0 32.0 33.0 34.0 35.0 36.0 37.0 38.0 39.0 40.0 41.0 42.0 43.0 44.0 45.0 46.0 47.0 
// set: packing = direct3d
struct Inner { float a; };
struct Data { float a; float3 b; float c[2]; float d; Inner inner; float e; float2x2 m; float f; float3 g; };
[[vk::binding(0)]] StructuredBuffer<Data> given;
[[vk::binding(1)]] RWStructuredBuffer<float> result;

[numthreads(1, 1, 1)]
void main() {
    Data data = given[1];
    float values[] = { data.b.x, data.c[0], data.c[1], data.d, data.inner.a, data.e, data.m[0][1], data.f, data.g.x };
    for (int i = 0; i < 9; i++) result[i] = values[i]; // want: 18.0 21.0 22.0 23.0 24.0 25.0 28.0 30.0 31.0
}
