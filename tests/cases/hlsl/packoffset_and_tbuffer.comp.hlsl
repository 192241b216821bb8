// A tbuffer is a storage buffer. Each word of the input is its own index.
// in: 0.0 1.0 2.0 3.0 4.0 5.0 6.0 7.0 8.0 9.0 10.0 11.0 12.0 13.0 14.0 15.0 16.0 17.0 18.0 19.0 20.0 21.0 22.0 23.0 24.0 25.0 26.0 27.0 28.0 29.0 30.0 31.0 32.0 33.0 34.0 35.0 36.0 37.0 38.0 39.0 40.0 41.0 42.0 43.0 44.0 45.0 46.0 47.0 
tbuffer Given : register(t0) { float late : packoffset(c2.y); float2 early : packoffset(c0.z); float list[2] : packoffset(c4); };
RWStructuredBuffer<float> result : register(u1);

[numthreads(1, 1, 1)]
void main() {
    result[0] = late;    // want: 9.0
    result[1] = early.y; // want: 3.0
    result[2] = list[0]; // want: 16.0
}
