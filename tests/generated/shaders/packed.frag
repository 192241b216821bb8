#version 450

layout(binding = 0) uniform sampler2D layers[2];

layout(location = 0) in vec4 shade;
layout(location = 0) out vec4 color;

void main() {
    color = shade + texture(layers[0], vec2(0.5)) - texture(layers[1], vec2(0.5));
}
