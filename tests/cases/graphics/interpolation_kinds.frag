// Each interpolation, and the built-ins of a sample.
#version 450
layout(location=0) centroid in vec2 a;
layout(location=1) noperspective in vec2 b;
layout(location=2) sample in vec2 c;
layout(location=3) flat in vec2 d;
layout(location=0) out vec4 color[3];
void main() { color[0] = vec4(a, b); color[1] = vec4(c, d); color[2] = vec4(gl_SampleID, gl_PrimitiveID, 0.0, 1.0); }
