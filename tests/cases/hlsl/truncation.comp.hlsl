// A vector or matrix loses its last parts where a smaller one is needed.
// in: 0
#include "io.hlsli"

float sum(float2 v) { return v.x + v.y; }
float2 first_two(float4 v) { return v; }

[numthreads(1, 1, 1)]
void main() {
    float4 four = float4(F(1), 2, 3, 4);
    float3 three = four; put(three);                                         // want: 1.0 2.0 3.0
    float one = four; put(one); put((float2)four);                           // want: 1.0 1.0 2.0
    put(four + float2(10, 20)); put(float3(1, 1, 1) * four);                 // want: 11.0 22.0 1.0 2.0 3.0
    put(dot(four, float3(1, 1, 1))); put(sum(four));                         // want: 6.0 3.0
    float4x4 big = float4x4(four, four + 4, four + 8, four + 12);
    float2x2 small = big; put(small);                                        // want: 1.0 2.0 5.0 6.0
    put(mul(big, float3(1, 0, 0)).xy); put(mul(float3(1, 0, 0), big).xy);    // want: 1.0 5.0 1.0 2.0
    put(mul((float3x3)big, four));                                           // want: 14.0 38.0 62.0
    put(max(four, float3(2, 1, 2))); put(four * 2);                          // want: 2.0 2.0 3.0 2.0 4.0 6.0 8.0
    three += four; put(three); put(first_two(four));                         // want: 2.0 4.0 6.0 1.0 2.0
    put(lerp(three, four, 0.5)); put(cross(four, float3(0, 0, 1)));          // want: 1.5 3.0 4.5 2.0 -1.0 0.0
}
