#version 450
#extension GL_EXT_scalar_block_layout : require
layout(local_size_x = 1) in;
layout(binding = 0) buffer Body { mat4 pose; vec3 velocity; float mass; vec4 forces[2]; ivec2 cell; mat3 inertia; } body;
layout(binding = 1, scalar) readonly buffer Tight { float lead; vec4 unaligned; vec3 loose; } tight;
void main() { body.velocity = (body.pose * body.forces[1] + tight.unaligned).xyz + tight.loose; body.cell.y += 1; }
