#version 460
#extension GL_EXT_mesh_shader : require
layout(location = 0) in vec2 corner;
layout(location = 1) perprimitiveEXT in vec2 centre;
layout(location = 0) out vec4 color;
void main() { color = vec4(corner, centre); }
