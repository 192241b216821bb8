#version 450
#include "common.glsl"

layout(set = 1, binding = 0) uniform Material { float size; } material;

void main() {
    gl_Position = camera.position * material.size;
}
