#version 150
layout(origin_upper_left) in vec4 gl_FragCoord;
out vec4 color;
void main() { color = vec4(gl_FragCoord.xy, dFdx(gl_FragCoord.x), 1.0); }
