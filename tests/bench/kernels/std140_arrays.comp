#version 450
layout(local_size_x = 64) in;

layout(std140, binding = 0) uniform Input {
    float weights[64];
    vec2 offsets[64];
    mat2 rotations[64];
};
layout(binding = 1) writeonly buffer Output { vec2 results[]; };

void main() {
    uint id = gl_GlobalInvocationID.x;
    vec2 sum = vec2(0.0);
    for (uint i = 0u; i < 48u; i++) {
        uint k = (id + i) & 63u;
        sum = rotations[k] * sum + offsets[k] * weights[i];
    }
    results[id] = sum;
}
