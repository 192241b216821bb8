// The bases of a draw, in a shader that draws.
#version 460
layout(location=0) in vec4 pos;
layout(location=0) out vec4 indices;
void main() { gl_Position = pos; indices = vec4(gl_BaseVertex, gl_BaseInstance, gl_VertexIndex, gl_InstanceIndex); }
