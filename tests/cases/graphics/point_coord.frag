// Reads the coordinate within a point sprite.
#version 450
layout(location=0) out vec4 color;
void main() { color = vec4(1.0 - length(gl_PointCoord - 0.5)); } // refused: point
