#version 450
#include "frame.glsl"

const uint JOINT_COUNT = 4u;

struct Object {
    mat4 worldFromLocal;
    vec3 color;
    float radius;
};

layout(set = 1, binding = 0) readonly buffer Objects { Object objects[]; };
layout(set = 1, binding = 1) readonly buffer Visible { uint visible[]; };
layout(set = 1, binding = 2) uniform Pose { mat4 joints[JOINT_COUNT]; } pose;

// Cargo.toml says which of these are packed, and which are in a buffer of their own.
layout(location = 0) in vec3 normal;
layout(location = 1) in vec3 position;
#ifdef SKINNED
layout(location = 2) in uvec4 joints;
layout(location = 3) in vec4 weights;
#endif

layout(location = 0) out vec3 worldNormal;
layout(location = 1) out vec3 baseColor;
layout(location = 2) out vec3 inSunlight;

void main() {
    Object object = objects[visible[gl_InstanceIndex]];
    mat4 worldFromLocal = object.worldFromLocal;
#ifdef SKINNED
    worldFromLocal *= weights.x * pose.joints[joints.x] + weights.y * pose.joints[joints.y];
#endif
    vec4 world = worldFromLocal * vec4(position, 1.0);
    worldNormal = normalize(mat3(worldFromLocal) * normal);
    baseColor = object.color;
    // A step along the normal keeps a surface from shadowing itself.
    vec4 seenFromSun = sun.clipFromWorld * (world + vec4(0.05 * worldNormal, 0.0));
    inSunlight = vec3(seenFromSun.xy * vec2(0.5, -0.5) + 0.5, seenFromSun.z);
    gl_Position = camera.clipFromWorld * world;
}
