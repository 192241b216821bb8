// Invocations that skip a barrier and then go on.
#version 450
layout(local_size_x = 8) in;
layout(set=0, binding=0) buffer Out { uint o[]; };
void main() {
    if (gl_LocalInvocationIndex < o[8]) {
        barrier(); // refused: barrier
    }
    o[gl_LocalInvocationIndex] = 1u;
}
