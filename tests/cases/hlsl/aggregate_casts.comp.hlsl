// A cast fills a struct or array with a scalar.
// in: 0
#include "io.hlsli"

struct Inner { int whole; float2 pair; };
struct Outer { Inner inner; float rest[2]; };

[numthreads(1, 1, 1)]
void main() {
    Outer ones = (Outer)1; put(ones.inner.whole); put(ones.inner.pair); put(ones.rest[1]); // want: 1 1.0 1.0 1.0
    Outer filled = (Outer)F(2.5); put(filled.inner.whole); put(filled.rest[0]); // want: 2 2.5
}
