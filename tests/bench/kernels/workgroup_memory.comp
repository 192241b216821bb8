#version 450
layout(local_size_x = 64) in;

layout(binding = 0) readonly buffer Input { vec4 values[]; };
layout(binding = 1) writeonly buffer Output { vec4 results[]; };

shared vec4 sums[64];

void main() {
    uint lane = gl_LocalInvocationIndex;
    sums[lane] = values[gl_GlobalInvocationID.x];
    for (uint pass = 0u; pass < 24u; pass++) {
        barrier();
        vec4 other = sums[(lane + (1u << pass % 6u)) & 63u];
        barrier();
        sums[lane] = (sums[lane] + other) * 0.5;
    }
    results[gl_GlobalInvocationID.x] = sums[lane];
}
