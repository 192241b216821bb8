// Each atomic gives the value from before.
// in: 0
#include "io.hlsli"

groupshared uint word;
groupshared int number;

[numthreads(1, 1, 1)]
void main() {
    uint before; int signed_before;
    word = U(9); InterlockedCompareStore(word, 9, 1); InterlockedCompareStore(word, 9, 2); put(word); // want: 1
    InterlockedCompareExchange(word, 1, 5, before); put(before); InterlockedExchange(word, 6, before); put(before); // want: 1 5
    InterlockedAdd(word, -2, before); InterlockedOr(word, 1); InterlockedXor(word, 2); InterlockedAnd(word, 6); put(word); // want: 6
    InterlockedMax(word, 0xffffffff); put(word);                             // want: 0xffffffff
    number = I(3); InterlockedMin(number, -4, signed_before); InterlockedMax(number, -9); put(signed_before); put(number); // want: 3 -4
    InterlockedAdd(number, 1, before); put(before); InterlockedAdd(word, 2, signed_before); put(signed_before); // want: -4 -1
}
