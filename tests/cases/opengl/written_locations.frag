#version 410
in vec2 by_name;
layout(location = 0) in vec2 another_name;
out vec4 color;
void main() { color = vec4(another_name, by_name); }
