#version 450

layout(location = 0) in vec2 position;
layout(location = 1) in vec2 shift;
layout(location = 2) in vec4 color;
layout(location = 3) in float weight;

layout(location = 0) out vec4 shade;

void main() {
    shade = color * weight;
    gl_Position = vec4(position + shift, 0.0, 1.0);
}
