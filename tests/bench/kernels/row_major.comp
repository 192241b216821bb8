#version 450
layout(local_size_x = 64) in;

struct Bone {
    mat4x3 transform;
    mat3 normal_transform;
};
layout(std430, row_major, binding = 0) readonly buffer Input { Bone bones[]; };
layout(std430, row_major, binding = 1) writeonly buffer Output { mat4x3 results[]; };

void main() {
    uint id = gl_GlobalInvocationID.x;
    mat4x3 blend = mat4x3(0.0);
    for (uint i = 0u; i < 12u; i++) {
        uint k = (id * 7u + i * 13u) & 1023u;
        blend += bones[k].transform * bones[k].normal_transform[i % 3u][1];
        blend[3] += bones[k].normal_transform * bones[k].transform[i & 3u];
    }
    results[id] = blend;
}
