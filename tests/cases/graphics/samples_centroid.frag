// On the edge between two triangles, a centroid is not the pixel's centre.
#version 450
layout(location=0) centroid in vec2 inside;
layout(location=1) in vec2 centre;
layout(location=2) centroid noperspective in vec2 on_screen;
layout(location=0) out vec4 color;
void main() { color = vec4(inside - centre, on_screen) * (gl_FrontFacing ? 20.0 : 3.0); }
