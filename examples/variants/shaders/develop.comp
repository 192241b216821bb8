#version 450
#include <shader_library/tone_map.glsl>

layout(local_size_x = 1) in;
layout(binding = 0) buffer Pixel {
    vec3 color;
} pixel;

void main() {
#if CURVE == CURVE_REINHARD
    vec3 color = reinhard(pixel.color);
#elif CURVE == CURVE_FILM
    vec3 color = film(pixel.color);
#else
    vec3 color = min(pixel.color, 1.0);
#endif
#ifdef NEGATIVE
    color = 1.0 - color;
#endif
    pixel.color = color;
}
