// `half` and the minimum-precision types have 32 bits, as in DXC.
// in: 0
#include "io.hlsli"

[numthreads(1, 1, 1)]
void main() {
    half big = F(70000); put(big + 1);                                       // want: 70001.0
    min16float2 pair = F(4097); put(pair);                                   // want: 4097.0 4097.0
    min16int whole = I(40000); min16uint plain = U(70000); put(whole); put(plain); // want: 40000 70000
    half2x2 m = half2x2(F(1), 2, 3, 4); put(m); put(sizeof(half3));          // want: 1.0 2.0 3.0 4.0 12
}
