#version 120
varying vec3 value;
float before() { return smoothstep(0.0, 1.0, value.x); }
// From here on these hide the built-in functions.
float smoothstep(float from, float to, float x) { return (x - from) / (to - from); }
mat2 transpose(mat2 m) { return m * 2.0; }
void main() { gl_FragColor = vec4(before(), smoothstep(0.0, 2.0, value.x), transpose(mat2(value, 1.0))[0]); }
