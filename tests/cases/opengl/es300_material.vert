#version 300 es
#define attribute in
#define varying out
#pragma STDGL invariant(all)
precision highp float;
uniform highp mat4 modelViewMatrix;
uniform mat3 normalMatrix;
attribute vec4 position;
attribute vec3 normal;
centroid varying vec3 vNormal;
invariant gl_Position;
void main() { vNormal = normalMatrix * normal; gl_Position = modelViewMatrix * position; gl_PointSize = 1.0; }
