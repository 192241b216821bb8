#version 410
layout(location = 1) in vec4 position;
in vec2 uv;
layout(location = 0) out vec2 one_name;
out vec2 by_name;
void main() { gl_Position = position; one_name = uv; by_name = uv.yx * 3.0; }
