#version 450
// Some invocations return before barriers. Vulkan leaves that undefined, and drivers let the rest go on.
layout(local_size_x = 8) in;
layout(std430, set = 0, binding = 0) readonly buffer In { uint count; uint step; };
layout(std430, set = 0, binding = 1) buffer Out { uint total; uint o[]; };
shared uint tile[8];

uint climb(uint from) {
    // It would not end for an invocation that has returned.
    uint rounds = 0;
    while (from != count) { from++; rounds++; }
    return rounds;
}

void main() {
    uint id = gl_LocalInvocationIndex;
    if (id >= count) { return; }
    uint sum = 0;
    for (uint round = 0; round < 4; round += step) {
        tile[id] = climb(id) + round;
        barrier();
        sum += tile[count - 1 - id];
        barrier();
        if (id == 1) { return; }
    }
    o[id] = sum + 1;
    atomicAdd(total, 1);
}
