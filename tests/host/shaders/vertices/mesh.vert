#version 450
layout(location = 0) in vec3 normal;
#ifdef WIDE
layout(location = 1) in vec4 weights;
#endif
layout(location = 2) in vec2 position;
layout(location = 0) out vec4 color;
void main() { gl_Position = vec4(position, 0, 1); color = vec4(normal, 1); }
