// `%` and `fmod` take the sign of the dividend.
// in: 0
#include "io.hlsli"

[numthreads(1, 1, 1)]
void main() {
    put(I(-7) % I(3)); put(I(7) % I(-3)); put(-7 % 3);                       // want: -1 1 -1
    put(I(-7) / I(2)); put(-7 / 2);                                          // want: -3 -3
    put(int2(I(-7), 7) % int2(3, I(-3)));                                    // want: -1 1
    int x = I(-7); x %= 3; put(x);                                           // want: -1
    put(fmod(F(-7.5), F(2))); put(fmod(F(7.5), F(-2)));                      // want: -1.5 1.5
    put(F(-7.5) % F(2)); put(F(7.5) % F(-2)); put(-7.5 % 2.0);               // want: -1.5 1.5 -1.5
    put(fmod(float2(F(-5.5), 5.5), 2));                                      // want: -1.5 1.5
    put(fmod(float2x2(F(-5.5), 5.5, 1, -1), float2x2(2, 2, 2, 2)));          // want: -1.5 1.5 1.0 -1.0
    put(I(-7) % F(2.5));                                                     // want: -2.0
}
