#version 100
attribute vec4 position;
invariant varying vec2 first;
varying vec2 second;
invariant second, gl_Position;
void main() { gl_Position = position; first = position.xy; second = position.zw; }
