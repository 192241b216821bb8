#version 450
#extension GL_EXT_shader_atomic_float : require
layout(local_size_x = 4) in;
layout(binding = 0) buffer Sums { float sum; float swapped; float old; };

void main() {
    atomicAdd(sum, 0.25 * float(gl_LocalInvocationIndex));
    if (gl_LocalInvocationIndex == 0) {
        old = atomicExchange(swapped, -2.5);
    }
}
