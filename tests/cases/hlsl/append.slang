// The counter of an append buffer goes where `vk::counter_binding` says.
// in: 1
[[vk::binding(1)]] [[vk::counter_binding(0)]] AppendStructuredBuffer<float> list;

[numthreads(1, 1, 1)]
void main() { list.Append(2.5); list.Append(3.5); } // want: 0 2.5 3.5
