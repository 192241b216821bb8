#version 450
// Barriers under a condition on the invocation that holds for all of them.
layout(local_size_x = 8) in;
layout(std430, set = 0, binding = 0) readonly buffer In { uint count; uint step; };
layout(std430, set = 0, binding = 1) buffer Out { uint total; uint o[]; };
shared uint tile[8];

void main() {
    uint id = gl_LocalInvocationIndex;
    if (id < count) {
        tile[id] = id * step;
        barrier();
        o[id] = tile[7 - id];
    }
}
