#version 450

struct Light {
    vec3 position;
    float range;
    vec3 color;
};

layout(set = 0, binding = 0) uniform Camera {
    mat4 view;
    mat4 projection;
    vec3 eye;
    float time;
} camera;

layout(set = 1, binding = 1) uniform MaterialINDEX {
    vec4 tint;
    float roughness;
    int light_count;
    Light lights[8];
} material;

layout(set = 1, binding = 2) uniform sampler2D albedo_map;

layout(location = 0) in vec3 world_position;
layout(location = 1) in vec3 world_normal;
layout(location = 2) in vec2 scaled_uv;

layout(location = 0) out vec4 out_color;

vec3 shade(int index, vec3 normal, vec3 view, vec3 albedo) {
    Light light = material.lights[index];
    vec3 to_light = light.position - world_position;
    float falloff = clamp(1.0 - length(to_light) / light.range, 0.0, 1.0);
    vec3 direction = normalize(to_light);
    float highlight = pow(max(dot(normal, normalize(direction + view)), 0.0), INDEX.5 / material.roughness);
    return (albedo * max(dot(normal, direction), 0.0) + highlight) * light.color * falloff;
}

void main() {
    vec3 albedo = texture(albedo_map, scaled_uv).rgb * material.tint.rgb;
    vec3 normal = normalize(world_normal);
    vec3 view = normalize(camera.eye - world_position);
    vec3 color = albedo * 0.04;
    for (int i = 0; i < material.light_count; i++) {
        color += shade(i, normal, view, albedo);
    }
    // More lights.
    out_color = vec4(color / (color + 1.0), material.tint.a);
}
