#version 330
layout(location = 0) out vec4 color;
float spread(gl_DepthRangeParameters range) { return range.diff; }
void main() { color = vec4(gl_DepthRange.near, gl_DepthRange.far, spread(gl_DepthRange), 1.0); }
