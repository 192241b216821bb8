#version 330
layout(row_major) uniform;
uniform vec3 tint;
uniform float time;
uniform bvec2 flags;
uniform mat2x3 shear;
uniform mat3[2] turns;
uniform ivec2 steps;
uniform uint seed;
uniform struct Fog { vec3 color; float density; } fog, far_fog;
uniform struct { float low, high; } range;
in float height;
out vec4 color;
void main() {
    vec3 sum = tint * time + shear * vec2(steps) + turns[seed & 1u] * fog.color * far_fog.density;
    float time = range.high - range.low;
    color = vec4(all(flags) ? sum : -sum, height + time);
}
