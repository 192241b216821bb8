#version 450
#include "../common.glsl"

layout(set = 1, binding = 0) buffer Material { vec4 color; } material;

void main() {
    material.color = camera.position;
}
