#version 330
layout(std140) uniform Camera { mat4 view; vec3 eye; } camera;
uniform sampler2D heights;
in vec4 position;
out float height;
void main() { gl_Position = camera.view * position; height = texture(heights, position.xy).r; }
