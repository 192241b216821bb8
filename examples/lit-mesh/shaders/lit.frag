#version 450
#include "scene.glsl"

layout(set = 0, binding = 1) uniform sampler2D albedo;

layout(location = 0) in Surface {
    vec3 position;
    vec3 normal;
    vec2 uv;
} surface;

layout(location = 0) out vec4 color;

vec3 shade(Light light, vec3 base, vec3 normal) {
    vec3 toLight = light.position - surface.position;
    vec3 direction = normalize(toLight);
    vec3 halfway = normalize(direction + normalize(scene.eye - surface.position));
    vec3 reflected = base + 0.6 * pow(max(dot(normal, halfway), 0.0), 64.0);
    return reflected * max(dot(normal, direction), 0.0) * light.color * light.power / dot(toLight, toLight);
}

void main() {
    vec3 base = texture(albedo, surface.uv).rgb;
    vec3 radiance = 0.02 * base;
    for (int i = 0; i < scene.lights.length(); i++) {
        radiance += shade(scene.lights[i], base, normalize(surface.normal));
    }
    color = vec4(1.0 - exp(-radiance * scene.exposure), 1.0);
}
