#version 100
precision highp float;
varying vec3 value;
float max(float a, float b, float c) { return max(a, max(b, c)); }
vec2 floor(vec2 x, float unit) { return floor(x / unit) * unit; }
float dot(mat2 a, mat2 b) { return dot(a[0], b[1]); }
void main() { gl_FragColor = vec4(max(value.x, value.y, value.z), floor(value.xy, 0.125), dot(mat2(value.x), mat2(value.y, value))); }
