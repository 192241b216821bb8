#version 430
subroutine vec3 Shade(vec3 color, float amount);
subroutine uniform Shade shades[2];
in vec3 base;
out vec4 color;

// The tests choose the numbers 1 and 2.
layout(index = 1) subroutine(Shade) vec3 darken(vec3 color, float amount) { return color * amount; }
layout(index = 2) subroutine(Shade) vec3 lighten(vec3 color, float amount) { return color + amount; }
void main() { color = vec4(shades[0](base, 0.25) + darken(base, 2.0), shades[1](base, 0.5).x); }
