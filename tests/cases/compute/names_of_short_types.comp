#version 450
// The user's names are ones that WGSL gives to types.
layout(local_size_x = 1) in;
layout(binding = 0) readonly buffer In { float given[]; };
layout(binding = 1) buffer Out { float result[]; };

struct mat2x2f { float vec2f; };
float vec3f(float x) { return x * 2.0; }

void main() {
    result[0] = vec3f(given[0]);
    result[1] = dot(vec3(given[0]), vec3(1.0));
    mat2x2f vec2i = mat2x2f(given[0]);
    vec2i.vec2f += determinant(mat2(given[0]));
    result[2] = vec2i.vec2f + float(ivec2(given[0], 1.0).x);
}
