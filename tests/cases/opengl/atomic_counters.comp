#version 450
#extension GL_ARB_shader_atomic_counter_ops : require
layout(local_size_x = 1) in;
layout(binding = 1, offset = 8) uniform atomic_uint late;
layout(binding = 1, offset = 0) uniform atomic_uint pair[2];
layout(binding = 0) uniform atomic_uint first, second;
layout(binding = 0, std430) buffer Results { uint results[6]; };
void main() {
    results[0] = atomicCounterIncrement(late);
    results[1] = atomicCounterDecrement(pair[1]) * 3u;
    results[2] = atomicCounter(second);
    results[3] = atomicCounterAddARB(first, 7u);
    results[4] = atomicCounterSubtractARB(first, 1u + 2u);
    results[5] = atomicCounterMaxARB(pair[0], 9u);
}
