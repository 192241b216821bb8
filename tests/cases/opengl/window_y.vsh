#version 150
in vec4 position;
out vec2 place;
void main() { gl_Position = position; place = position.xy; }
