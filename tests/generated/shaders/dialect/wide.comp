#version 450
#extension GL_ARB_gpu_shader_int64 : require
#extension GL_EXT_shader_atomic_int64 : require
layout(local_size_x = 4) in;
layout(binding = 0) buffer Wide {
    /// The sum of all [shifted] `bits`, <which> overflows 32.
    uint64_t sum;
    int64_t least; // Starts at *zero*.
    int64_t quotients[4];
};

void main() {
    uint lane = gl_LocalInvocationIndex;
    int64_t large = -(int64_t(lane + 1) << 40);
    atomicAdd(sum, uint64_t(0xffffffffu) << lane);
    atomicMin(least, large);
    quotients[lane] = large / int64_t(lane + 3);
}
