#version 450
#extension GL_EXT_scalar_block_layout : require
layout(local_size_x = 64) in;

struct Particle {
    float mass;
    vec3 position;
    vec3 velocity;
};
layout(scalar, binding = 0) readonly buffer Input { Particle particles[]; };
layout(scalar, binding = 1) writeonly buffer Output { Particle results[]; };

void main() {
    uint id = gl_GlobalInvocationID.x;
    Particle particle = particles[id];
    for (uint i = 1u; i <= 48u; i++) {
        Particle other = particles[(id + i * 17u) & 65535u];
        vec3 offset = other.position - particle.position;
        particle.velocity += offset * other.mass / (dot(offset, offset) + 0.1);
    }
    results[id] = particle;
}
