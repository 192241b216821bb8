// An initializer list is flat, and a scalar fills a whole struct.
// in: 0
#include "io.hlsli"

struct Inner { int whole; float2 pair; };
struct Outer { Inner inner; float rest[2]; };
static const int TABLE[] = { 10, 20, 30 };

[numthreads(1, 1, 1)]
void main() {
    Outer flat = { F(1), 2, 3, 4, 5 };
    put(flat.inner.pair); put(flat.rest[1]);                                 // want: 2.0 3.0 5.0
    Outer cleared = (Outer)0; put(cleared.inner.pair); put(cleared.rest[1]); // want: 0.0 0.0 0.0
    float2 pairs[] = { F(1), 2, 3, 4 }; put(pairs[1]);                       // want: 3.0 4.0
    float2x2 rows = { float2(F(1), 2), float2(3, 4) }; put(rows);            // want: 1.0 2.0 3.0 4.0
    put(TABLE[I(2)]); put(F(2).xx); put((1.5).xxx);                          // want: 30 2.0 2.0 1.5 1.5 1.5
    vector<float, 2> generic = F(3); matrix<float, 2, 2> square = 1; put(generic + square[1]); // want: 4.0 4.0
    vector four = F(1); matrix sixteen = 2; put(four.w + sixteen._44);       // want: 3.0
    unsigned int plain = U(3); dword other = 4; put(plain + other);          // want: 7
}
