// Instance and vertex indices made relative to the draw's base values.
// draws nothing, since each triangle is a line.
#version 460
void main() { gl_Position = vec4(gl_InstanceIndex - gl_BaseInstance, gl_VertexIndex - gl_BaseVertex, 0.0, 1.0); }
