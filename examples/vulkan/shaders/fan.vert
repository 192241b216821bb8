#version 450

layout(push_constant) uniform Blade {
    float angle;
    float brightness;
} blade;

layout(location = 0) in vec2 position;
layout(location = 1) in vec4 color;

layout(location = 0) out vec3 shade;

void main() {
    float c = cos(blade.angle), s = sin(blade.angle);
    shade = color.rgb * blade.brightness;
    gl_Position = vec4(mat2(c, s, -s, c) * position, 0.0, 1.0);
}
