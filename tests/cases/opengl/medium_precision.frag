#version 100
precision mediump float;
varying lowp vec2 uv;
// shaderx computes at full precision, and Mesa is told to.
void main() { gl_FragColor = vec4(fract(uv * 1000.0), 0.0, 1.0); }
