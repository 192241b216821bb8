// Operands of two types meet in the wider one.
// in: 0
#include "io.hlsli"

[numthreads(1, 1, 1)]
void main() {
    put(I(-1) < U(1)); put(-1 < 1u);                                         // want: 0 0
    put(I(-8) / U(2));                                                       // want: 0x7ffffffc
    put(I(-8) >> U(1)); put(U(0x80000000) >> I(31));                         // want: -4 1
    put(I(7) / 2 * 1.0); put(I(7) / 2.0);                                    // want: 3.0 3.5
    put(int2(I(1), 2) * F(1.5)); put(F(1.5) * uint2(U(1), 2));               // want: 1.5 3.0 1.5 3.0
    put(float2(F(1.5), 2) * I(3));                                           // want: 4.5 6.0
    put(int2(I(-1), 2) < U(1));                                              // want: 0 0
    bool yes = I(1) != 0;
    put(yes + yes); put(yes * F(2.5)); put(yes << 4);                        // want: 2 2.5 16
    put(-yes); put(~yes); put(yes - 2);                                      // want: -1 -2 -1
    put(yes ? I(1) : F(2.5)); put(!yes ? 1 : F(2.5));                        // want: 1.0 2.5
    put((bool)F(0.5)); put((bool)I(256)); put(!F(0.25));                     // want: 1 1 0
    put((int)F(-2.7)); put((uint)F(2.7)); put((float)U(0xffffffff));         // want: -2 2 4294967296.0
    put(max(I(1), F(2.5))); put(min(F(0.5), 1)); put(clamp(I(5), 0.5, 2.5)); // want: 2.5 0.5 2.5
    put(max(I(-1), U(1))); put(max(I(-1), 1));                               // want: 0xffffffff 1
    put(lerp(0, 10, F(0.25)));                                               // want: 2.5
    put(U(3) - 4 > 0); put(0xffffffff > I(1));                               // want: 1 1
}
