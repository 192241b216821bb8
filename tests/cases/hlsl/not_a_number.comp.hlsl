// `min`, `max` and `saturate` drop a NaN, and only `!=` holds for one.
// in: 0
#include "io.hlsli"

[numthreads(1, 1, 1)]
void main() {
    float nan = asfloat(U(0x7fc00000)), infinity = asfloat(U(0x7f800000));
    put(min(nan, 1.0)); put(min(1.0, nan)); put(max(nan, 1.0)); put(max(1.0, nan)); // want: 1.0 1.0 1.0 1.0
    put(saturate(nan)); put(clamp(nan, 2.0, 3.0));                           // want: 0.0 2.0
    put(isnan(nan)); put(isinf(infinity)); put(isfinite(nan)); put(isfinite(F(1))); // want: 1 1 0 1
    put(nan == F(1)); put(nan < F(1)); put(nan >= F(1));                     // want: 0 0 0
}
