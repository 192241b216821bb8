// A counter is a buffer of its own, here at the binding of the input.
// in: 1
[[vk::binding(1), vk::counter_binding(0)]] RWStructuredBuffer<uint> list;

[numthreads(1, 1, 1)]
void main() {
    list[list.IncrementCounter()] = 10;
    list[list.IncrementCounter()] = 20;
    list[0] = list.DecrementCounter(); // want: 2 10 20
}
