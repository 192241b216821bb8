#version 450
#include "frame.glsl"

layout(set = 2, binding = 0) uniform sampler2DShadow shadowMap;

layout(push_constant) uniform Material {
    vec3 tint;
    float glow;
} material;

layout(location = 0) in vec3 worldNormal;
layout(location = 1) in vec3 baseColor;
layout(location = 2) in vec3 inSunlight;

layout(location = 0) out vec4 color;

float sunVisibility() {
    vec2 texel = 1.0 / vec2(textureSize(shadowMap, 0));
    float sum = 0.0;
    for (int y = -1; y <= 1; y++) {
        for (int x = -1; x <= 1; x++) {
            sum += texture(shadowMap, inSunlight + vec3(vec2(x, y) * texel, 0.0));
        }
    }
    return sum / 9.0;
}

void main() {
    // Change these and save while the window is open.
    vec3 sunlight = vec3(1.0, 0.92, 0.8);
    vec3 skylight = vec3(0.10, 0.13, 0.2);

    float facing = max(dot(normalize(worldNormal), sun.direction), 0.0);
    vec3 light = skylight + sunlight * facing * sunVisibility() + material.glow;
    color = vec4(material.tint * baseColor * light, 1.0);
}
