#version 450
#include "attributes.glsl"
#include "common.glsl"

layout(location = 0) out vec3 normal;
layout(location = 1) out vec3 baseColor;
layout(location = 2) out vec3 inSunlight;

void main() {
    vec4 world = inModel * vec4(inPosition, 1.0);
    normal = normalize(mat3(inModel) * inNormal);
    baseColor = inColor.rgb;
    // A step along the normal keeps a surface from shadowing itself.
    vec4 seenFromSun = frame.sunFromWorld * (world + vec4(0.04 * normal, 0.0));
    inSunlight = vec3(seenFromSun.xy * vec2(0.5, -0.5) + 0.5, seenFromSun.z);
    gl_Position = frame.cameraFromWorld * world;
}
