// The weights of a triangle's vertices, in perspective.
#version 450
#extension GL_EXT_fragment_shader_barycentric : require
layout(location = 0) out vec3 color;
void main() { color = gl_BaryCoordEXT; }
