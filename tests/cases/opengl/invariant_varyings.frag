#version 100
precision highp float;
invariant varying vec2 first;
varying vec2 second;
invariant second;
void main() { gl_FragColor = vec4(first, second); }
