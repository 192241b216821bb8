#version 450

layout(set = 0, binding = 0) uniform Camera {
    mat4 view;
    mat4 projection;
    vec3 eye;
    float time;
} camera;

layout(set = 1, binding = 0) uniform ModelINDEX {
    mat4 transform;
    mat3 normal_transform;
    vec2 uv_scale;
} model;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;

layout(location = 0) out vec3 world_position;
layout(location = 1) out vec3 world_normal;
layout(location = 2) out vec2 scaled_uv;

void main() {
    vec3 wave = normal * sin(camera.time + position.x * INDEX.5) * 0.01;
    vec4 world = model.transform * vec4(position + wave, 1.0);
    world_position = world.xyz;
    world_normal = normalize(model.normal_transform * normal);
    scaled_uv = uv * model.uv_scale;
    gl_Position = camera.projection * camera.view * world;
}
