// `a *= b` is `a = a * b`, whatever the types.
// in: 0
#include "io.hlsli"

groupshared int shared_count;

[numthreads(1, 1, 1)]
void main() {
    int scaled = I(3); scaled *= F(2.5); put(scaled);                        // want: 7
    int halved = I(9); halved *= 0.5; put(halved);                           // want: 4
    int lowered = I(3); lowered -= F(0.5); put(lowered);                     // want: 2
    int raised = I(-3); raised += F(0.5); put(raised);                       // want: -2
    uint divided = U(9); divided /= F(1.5); put(divided);                    // want: 6
    int rest = I(7); rest %= F(2.5); put(rest);                              // want: 2
    int2 pair = int2(I(3), 5); pair *= F(1.5); put(pair);                    // want: 4 7
    pair /= float2(0.5, F(2.5)); put(pair);                                  // want: 8 2
    uint2 size = uint2(U(9), 4); size.x *= 0.5; size.yx *= float2(1.5, 2.5); put(size); // want: 10 6
    int negative = I(-8); negative /= U(2); put(negative);                   // want: 0x7ffffffc
    int shifted = I(-8); shifted >>= U(1); put(shifted);                     // want: -4
    float real = F(1.5); real *= I(3); real += true; put(real);              // want: 5.5
    int parts[2] = { 3, 3 }; int at = I(0); parts[at++] *= 1.5; put(parts[0]); put(at); // want: 4 1
    shared_count = I(3); shared_count *= 1.5; put(shared_count);             // want: 4
}
