// `*` works entry by entry, `mul` multiplies, and an index picks a row.
// in: 0
#include "io.hlsli"

[numthreads(1, 1, 1)]
void main() {
    float2x2 m = float2x2(F(1), 2, 3, 4);
    put(m * m); put(mul(m, m));                                              // want: 1.0 4.0 9.0 16.0 7.0 10.0 15.0 22.0
    put(mul(m, float2(1, 0))); put(mul(float2(1, 0), m)); put(m[1]);         // want: 1.0 3.0 1.0 2.0 3.0 4.0
    put(mul(2, m)); put(mul(float2(F(1), 2), float2(3, 4)));                 // want: 2.0 4.0 6.0 8.0 11.0
    put(m / m + 1); put(-m); put(1 - m);                                     // want: 2.0 2.0 2.0 2.0 -1.0 -2.0 -3.0 -4.0 0.0 -1.0 -2.0 -3.0
    put(abs(float2x2(float4(F(-1.5), 2, -3, 4))));                           // want: 1.5 2.0 3.0 4.0
    put(transpose(m)); put(determinant(m));                                  // want: 1.0 3.0 2.0 4.0 -2.0
    put((float2x2)0); put((float2x2)F(2));                                   // want: 0.0 0.0 0.0 0.0 2.0 2.0 2.0 2.0
    float4x4 skin = (float4x4)0, bone = { F(1), 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1 };
    skin += bone * F(0.5); put(skin[0].xy);                                  // want: 0.5 0.0
    float3x3 big = float3x3(F(1), 2, 3, 4, 5, 6, 7, 8, 9);
    put(big._m02_m12_m22); put(big._12); put((float2x2)big);                 // want: 3.0 6.0 9.0 2.0 1.0 2.0 4.0 5.0
    big._m01_m10 = float2(20, 40); big[2][I(0)] = 70; put(big[0].y); put(big._21_31); // want: 20.0 40.0 70.0
    float2x3 wide = float2x3(float3(F(1), 2, 3), float3(4, 5, 6));
    put(mul(wide, float3(1, 0, 1))); put(mul(float2(1, 1), wide));           // want: 4.0 10.0 5.0 7.0 9.0
    m *= m; put(m); put(any(m > (float2x2)10)); put(all(m > (float2x2)10));                      // want: 1.0 4.0 9.0 16.0 1 0
    put(lerp(m, (float2x2)0, (float2x2)0.5)); put(min(m, (float2x2)5));      // want: 0.5 2.0 4.5 8.0 1.0 4.0 5.0 5.0
    int2x2 whole = int2x2(F(1), 2, 3, 4); whole = whole + whole; put(whole[1]); // want: 6 8
    put(mul(whole, int2(1, 1))); put((float2x2)whole); put((whole % 3)[1]);  // want: 6 14 2.0 4.0 6.0 8.0 0 2
}
