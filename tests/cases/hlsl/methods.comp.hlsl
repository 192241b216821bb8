// A method may change its object, and a struct may extend another.
// in: 0
#include "io.hlsli"

struct Random {
    uint state;
    void seed(uint value) { this.state = value; }
    uint next() { state = state * 3 + 1; return state; }
    uint twice() { next(); return next(); }
    uint peek() { uint state_copy = state; return state_copy; }
    static uint first() { return 7; }
};
struct Derived : Random { uint extra; };
void clear(out int x) { x = 0; }
class Counter { int value; void reset() { clear(value); } };
namespace util { float twice(float x) { return 2 * x; } }
enum class Mode { Low, High = 5 };
enum Level { LOW, HIGH };

[numthreads(1, 1, 1)]
void main() {
    Random random; random.seed(U(1));
    put(random.next()); put(random.twice()); put(random.peek());             // want: 4 40 40
    const Random fixed = random; put(fixed.peek()); put(Random::first());    // want: 40 7
    Derived derived; derived.state = U(2); derived.extra = 3; put(derived.peek() + derived.extra); // want: 5
    put(util::twice(F(2))); put((int)Mode::High); put(LOW + 1); put(sizeof(Derived)); // want: 4.0 5 1 8
    Counter counter; counter.value = I(1); counter.reset(); put(counter.value); // want: 0
}
