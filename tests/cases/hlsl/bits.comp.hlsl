// The bit intrinsics.
// in: 0
#include "io.hlsli"

[numthreads(1, 1, 1)]
void main() {
    put(firstbithigh(U(0x100))); put(firstbithigh(U(0))); put(firstbithigh(I(-256))); put(firstbithigh(I(-1))); // want: 8 -1 7 -1
    put(firstbitlow(U(0x180))); put(firstbitlow(I(0))); put(firstbitlow(uint2(U(2), 4))); // want: 7 -1 1 2
    put(countbits(U(0xf0f))); put(countbits(I(-1))); put(reversebits(U(1))); // want: 8 32 0x80000000
    put(firstbithigh(I(0)) > 0); put(countbits(I(1)) - 2 > 0);               // want: 1 1
    put(abs(I(-3))); put(abs(U(0xffffffff))); put(mad(I(2), -3, 4));         // want: 3 0xffffffff -2
    put(dot4add_u8packed(U(0x01020304), 0xff010101, 1u)); put(dot4add_i8packed(U(0x01020304), 0xff010101, 1)); // want: 265 9
    put(U(2) * 2654435761 >> 16); put(I(1) + -2147483648); put(0x80000000 >> I(31)); // want: 0x3c6e 0x80000001 1
    put(010); put(0x10u); put(4294967295u); put(1e1); put(1.f); put(.5h);    // want: 8 16 -1 10.0 1.0 0.5
}
