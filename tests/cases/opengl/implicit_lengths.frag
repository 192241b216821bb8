#version 110
float kept[];
uniform vec3 colors[];
varying vec4 gl_TexCoord[];
void main() { kept[1] = colors[2].x; gl_FragColor = vec4(kept[1], noise3(1.0)) + gl_TexCoord[1]; }
