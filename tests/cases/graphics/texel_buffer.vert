// Fetches from a uniform texel buffer.
#version 450
layout(set=0, binding=0) uniform textureBuffer table;
void main() { gl_Position = texelFetch(table, gl_VertexIndex); } // refused: buffer
