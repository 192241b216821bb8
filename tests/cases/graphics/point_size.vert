// A point size computed per vertex.
#version 450
layout(location=0) in vec4 pos;
void main() { gl_Position = pos; gl_PointSize = 12.0 / pos.w; } // refused: point
