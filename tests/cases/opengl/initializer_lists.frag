#version 430
layout(location = 3) uniform float table[2][2] = {{1.0, 2.0}, {3.0, 4.0}};
uniform vec2 offsets[] = {vec2(0.5), {0.25, 0.75}};
out vec4 color;
void main() { color = vec4(table[0][1], table[1][0], offsets[1]); }
