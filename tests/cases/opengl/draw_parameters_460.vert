#version 460
in vec4 position;
flat out ivec3 ids;
void main() { gl_Position = position; ids = ivec3(gl_InstanceID, gl_BaseInstance, gl_VertexID - gl_BaseVertex); }
