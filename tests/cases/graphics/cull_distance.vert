// Writes a cull distance.
#version 450
layout(location=0) in vec4 pos;
void main() { gl_Position = pos; gl_CullDistance[0] = pos.z - 0.1; } // refused: cull
