#version 330
layout(packed) uniform;
uniform Lights { vec3 color; float weights[2]; layout(row_major) mat2x3 turn; } lights[2];
layout(std140) uniform Camera { mat4 view; vec3 eye; } viewer;
uniform sampler2D colors, heights;
in float height;
out vec4 color;
void main() {
    vec3 eye = viewer.eye;
    color = vec4(eye + lights[1].color * lights[0].weights[1] + lights[0].turn * eye.xy, height);
    color += textureLod(colors, eye.xy, 0.0) - textureLod(heights, eye.yz, 1.0);
}
