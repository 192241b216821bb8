#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require

layout(local_size_x_id = 1) in;
layout(constant_id = 0) const uint FACTOR = 1;

layout(set = 0, binding = 0) buffer Totals { uint64_t totals[]; };
layout(set = 1, binding = 0) uniform Base { uint64_t start; } base;
layout(set = 1, binding = 1) uniform sampler2D unused;
layout(set = 1, binding = 2) buffer Term { uint value; } terms[2];

void main() {
    uint index = gl_LocalInvocationIndex;
    totals[index] = base.start + terms[index].value * FACTOR + totals.length();
}
