#version 450

layout(local_size_x = 64) in;

layout(constant_id = 0) const uint SUBSTEPS = 1;

struct Particle {
    vec3 position;
    float drag;
    vec3 velocity;
};

layout(binding = 0) uniform Step {
    mat3 swirl;
    vec3 gravity;
    float seconds;
} step;

layout(binding = 1) buffer Swarm {
    uint belowGround;
    Particle particles[];
} swarm;

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= swarm.particles.length()) {
        return;
    }
    Particle particle = swarm.particles[index];
    float seconds = step.seconds / float(SUBSTEPS);
    for (uint i = 0; i < SUBSTEPS; i++) {
        vec3 force = step.gravity + step.swirl * particle.position - particle.drag * particle.velocity;
        particle.velocity += force * seconds;
        particle.position += particle.velocity * seconds;
    }
    swarm.particles[index] = particle;
    if (particle.position.y < 0.0) {
        atomicAdd(swarm.belowGround, 1);
    }
}
