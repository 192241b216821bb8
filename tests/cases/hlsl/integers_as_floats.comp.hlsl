// An intrinsic that takes floats converts integers first.
// in: 0
#include "io.hlsli"

[numthreads(1, 1, 1)]
void main() {
    put(length(int2(I(3), 4))); put(sqrt(int2(I(9), 4))); put(sqrt(I(16)));  // want: 5.0 3.0 2.0 4.0
    put(distance(uint2(U(1), 1), uint2(4, 5))); put(normalize(int2(I(3), 4))); // want: 5.0 0.6 0.8
    put(pow(2, I(3))); put(pow(int2(2, 3), I(2))); put(exp2(U(3))); put(log2(U(8))); // want: 8.0 4.0 9.0 8.0 3.0
    put(floor(I(3)) / 2); put(ceil(uint2(U(3), 1)) / 2); put(frac(I(3)));    // want: 1.5 1.5 0.5 0.0
    put(rcp(I(4))); put(rsqrt(I(4))); put(saturate(I(2)));                   // want: 0.25 0.5 1.0
    put(lerp(int2(0, 2), int2(I(4), 4), 0.5)); put(step(1, I(2)));           // want: 2.0 3.0 1.0
    put(smoothstep(0, 4, I(2))); put(fmod(I(7), 4)); put(atan2(I(0), 1));    // want: 0.5 3.0 0.0
    put(dot(int2(I(1), 2), float2(0.5, 0.25))); put(dot(int2(I(1), 2), int2(3, 4))); // want: 1.0 11
    put(cross(int3(I(1), 0, 0), int3(0, 1, 0))); put(sin(uint2(U(0), 0)));   // want: 0.0 0.0 1.0 0.0 0.0
    put(asfloat(asuint(1065353216))); put(asint(7u)); put(asfloat(F(2)));    // want: 1.0 7 2.0
}
