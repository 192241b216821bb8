#version 450
#include "common.glsl"

layout(set = 1, binding = 0) uniform sampler2DShadow shadowMap;

layout(location = 0) in vec3 normal;
layout(location = 1) in vec3 baseColor;
layout(location = 2) in vec3 inSunlight;

layout(location = 0) out vec4 color;

// Change these and save while the window is open.
const vec3 SUN = vec3(1.0, 0.92, 0.8);
const vec3 SKY = vec3(0.10, 0.13, 0.2);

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
    float facing = max(dot(normalize(normal), frame.towardsSun), 0.0);
    color = vec4(baseColor * (SKY + SUN * facing * sunVisibility()), 1.0);
}
