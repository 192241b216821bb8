#version 330
in vec2 last;
out vec4 color;
void main() { color = vec4(last, 0.0, 1.0); }
