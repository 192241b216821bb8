// The bases are those of the runners' draw.
#version 460
layout(location=0) in vec4 pos;
layout(location=0) out vec4 indices;
void main() { gl_Position = pos; indices = vec4(3, 1, gl_VertexIndex, gl_InstanceIndex); }
