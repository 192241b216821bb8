#version 330 core
struct Pair { vec2 a; float b; };
in Surface { vec3 normal; flat uint bits; } inside;
noperspective in float screen;
flat in int which;
in vec4 not_in_the_vertex_stage;
in vec3 never_written;
in Pair pair;
in mat2 turn;
in float uv1[2];
in vec2 UV0, uv0;
layout(location = 2) out vec4 third;
layout(location = 0) out vec4 first;
layout(location = 1) out ivec2 second;
void main() {
    first = vec4(uv0 + turn * UV0, uv1[0] * uv1[1], screen);
    second = ivec2(which, inside.bits);
    third = vec4(inside.normal + vec3(pair.a, pair.b), which < 0 ? never_written.x : 1.0);
}
