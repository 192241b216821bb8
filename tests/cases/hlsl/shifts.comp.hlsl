// A shift uses only the low five bits of its count.
// in: 0
#include "io.hlsli"

[numthreads(1, 1, 1)]
void main() {
    put(U(1) << U(33)); put(I(-64) >> I(34)); put(U(256) >> U(36));          // want: 2 -16 16
    put(uint2(1, 3) << uint2(U(32), 33)); put(I(1) << I(-1));                // want: 1 6 0x80000000
    uint x = U(1); x <<= U(35); put(x);                                      // want: 8
    put(1u << 33); put(U(1) << 33);                                          // want: 2 2
}
