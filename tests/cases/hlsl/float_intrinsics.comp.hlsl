// The results that HLSL defines where other languages differ.
// in: 0
#include "io.hlsli"

[numthreads(1, 1, 1)]
void main() {
    put(round(F(2.5))); put(round(F(3.5))); put(round(F(-0.5))); put(round(float2(F(0.5), 1.5))); // want: 2.0 4.0 0.0 0.0 2.0
    put(sign(F(-5.5)) / 2); put(sign(float2(F(2), 0))); put(sign(I(-3))); put(sign(U(3))); // want: 0 1 0 -1 1
    put(frac(F(-1.25))); put(trunc(F(-1.75)));                               // want: 0.75 -1.0
    put(ldexp(F(1.5), F(2))); put(ldexp(F(1.5), F(0.5))); put(ldexp(F(1.5), I(-1))); // want: 6.0 2.12132 0.75
    float exponent; put(frexp(F(12), exponent)); put(exponent);              // want: 0.75 4.0
    float2 exponents; put(frexp(float2(F(0.25), 0), exponents)); put(exponents); // want: 0.5 0.0 -1.0 0.0
    float whole; put(modf(F(-2.75), whole)); put(whole);                     // want: -0.75 -2.0
    put(lit(F(0.5), F(0.5), F(2))); put(lit(F(-1), F(0.5), F(2)));           // want: 1.0 0.5 0.25 1.0 1.0 0.0 0.0 1.0
    put(lit(F(0.5), F(-0.5), F(2)));                                         // want: 1.0 0.5 0.0 1.0
    put(dst(float4(F(9), 2, 3, 9), float4(9, 5, 9, 7)));                     // want: 1.0 10.0 3.0 7.0
    put(D3DCOLORtoUBYTE4(float4(F(1), 0.5, 0, 1)));                          // want: 0 127 255 255
    put(step(F(1), F(1))); put(smoothstep(F(0), 2, 3)); put(log10(F(100))); put(mad(F(2), 3, 4)); // want: 1.0 1.0 2.0 10.0
    float s, c; sincos(F(0), s, c); put(s); put(c); put(degrees(radians(F(90)))); // want: 0.0 1.0 90.0
    put(faceforward(float2(F(1), 2), float2(1, 0), float2(1, 0)));           // want: -1.0 -2.0
    put(reflect(float2(F(1), -1), float2(0, 1))); put(refract(float2(F(0), -1), float2(0, 1), 0.5)); // want: 1.0 1.0 0.0 -1.0
    put(length(F(-3))); put(distance(F(1), F(4))); put(normalize(F(-3))); put(dot(F(2), F(3))); // want: 3.0 3.0 -1.0 6.0
    put(any(float2(F(0), 0.5))); put(all(int2(I(1), 0))); put(all(F(0.5)));  // want: 1 0 1
    put(f16tof32(U(0xabcd3e00))); put(f32tof16(F(1.5))); put(f16tof32(uint2(U(0xc000), 0))); // want: 1.5 0x3e00 -2.0 0.0
    put(f32tof16(float2(F(-2), 1)));                                         // want: 0xc000 0x3c00
}
