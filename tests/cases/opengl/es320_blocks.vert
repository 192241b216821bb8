#version 320 es
in vec4 position;
out Data { vec2 uv; } data;
void main() { gl_Position = position; data.uv = position.zw; }
