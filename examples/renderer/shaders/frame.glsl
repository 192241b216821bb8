// Set 0. The shaders in WGSL and HLSL declare the same, and so all take one bind group.
struct Camera {
    mat4 clipFromWorld;
    vec4 planes[6];
};

layout(set = 0, binding = 0) uniform CameraBlock { Camera camera; };

layout(set = 0, binding = 1) uniform Sun {
    mat4 clipFromWorld;
    vec3 direction;
} sun;
