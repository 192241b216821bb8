#version 320 es
precision highp float;
in Data { vec2 uv; };
layout(binding = 2) uniform highp sampler2D image;
out vec4 color;
void main() { color = textureGather(image, uv, 1) + fma(uv.x, uv.y, 2.0); }
