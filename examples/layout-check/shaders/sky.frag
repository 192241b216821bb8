#version 450

struct Sun {
    vec3 direction;
    float power;
};

layout(binding = 0) uniform Sky {
    mat3 rotation;
    float haze;
    Sun suns[2];
} sky;

layout(location = 0) in vec3 ray;
layout(location = 0) out vec4 color;

void main() {
    vec3 direction = sky.rotation * normalize(ray);
    float light = sky.haze;
    for (int i = 0; i < 2; i++) {
        light += sky.suns[i].power * max(dot(direction, sky.suns[i].direction), 0.0);
    }
    color = vec4(vec3(light), 1.0);
}
