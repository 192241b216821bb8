// Scopes, short circuits, and parameters that are copied in and out.
// in: 0
#include "io.hlsli"

static int global;
int next() { static int counter = 10; return ++counter; }
int bump(inout int x) { x += 1; return global; }
int sum_after(inout int x, inout int y) { x += 1; y += 10; return x + y; }
groupshared int pooled;
int read_pooled() { return pooled; }
int bump_pooled(inout int x) { x += 1; return read_pooled(); }
static const float DERIVED = F(3) * 2;
static const float FURTHER = DERIVED + 1;
void add_twice(inout int x, int y) { x += y; x += y; }
void swap(inout float2 v) { v = v.yx; }
int with_default(int x, int y = 2) { return x + y; }
float changes_its_copy(float3 v) { v.x = 9; return v.x; }

[numthreads(1, 1, 1)]
void main() {
    int i = 5; for (int i = 0; i < I(2); i++) {} put(i);                     // want: 5
    int calls = 0; bool both = I(0) != 0 && ++calls > 0; put(calls);         // want: 0
    bool either = I(1) != 0 || ++calls > 0; int chosen = I(1) != 0 ? 3 : ++calls; put(calls); // want: 0
    put(select(bool2(I(1), 0), float2(1, 2), float2(3, 4))); put(and(bool2(I(1), 1), bool2(1, 0))); // want: 1.0 4.0 1 0
    put(next()); put(next());                                                // want: 11 12
    global = I(1); put(bump(global)); put(global);                           // want: 1 2
    int twice = I(1); put(sum_after(twice, twice));                           // want: 13
    pooled = I(1); put(bump_pooled(pooled)); put(pooled);                    // want: 1 2
    put(DERIVED); put(FURTHER);                                              // want: 6.0 7.0
    int same = I(1); add_twice(same, same); put(same);                       // want: 3
    float3 v = float3(F(1), 2, 3); swap(v.zx); put(v);                       // want: 3.0 2.0 1.0
    put(with_default(I(1))); put(changes_its_copy(v)); put(v.x);             // want: 3 9.0 3.0
    int total = 0;
    switch (I(1)) { case 0: total += 1; case 1: total += 10; case 2: total += 100; break; default: total = -1; }
    put(total);                                                              // want: 110
    switch (2) { case 2: if (I(0) != 0) break; total += 1000; case 1: total -= 1000; break; }
    for (int n = 0; n < I(4); n++) {
        int sum = n;
        switch (n) { case 0: case 1: sum += 10; case 2: sum *= 2; default: sum += 100; }
        do { if (n == 0) continue; sum += 1000; if (n == 2) break; sum += 1000; } while (false);
        put(sum);                                                            // want: 120 2122 1104 2103
    }
    [unroll] for (int k = 0; k < I(3); k++) { [flatten] if (k == 1) continue; total += k; } put(total); // want: 112
    int a = I(1), b = (a += 2, a * 2); put(b); put(a++ + 1); put(a);         // want: 6 4 4
}
