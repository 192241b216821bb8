#version 330 core
struct Pair { vec2 a; float b; };
layout(location = 2) in vec4 position;
in mat3 basis;
in vec2 uv;
in int id;
out vec4 unread;
out vec2 uv0;
out vec2 UV0;
out float uv1[2];
out mat2 turn;
out Pair pair;
flat out int which;
noperspective out float screen;
out vec3 never_written;
out Surface { vec3 normal; flat uint bits; } outside;
void main() {
    gl_Position = position;
    unread = position;
    uv0 = uv;
    UV0 = uv.yx * 2.0;
    uv1 = float[2](uv.x + 3.0, uv.y + 4.0);
    turn = mat2(basis);
    pair = Pair(basis[2].xy, basis[2].z);
    which = id + gl_VertexID;
    screen = position.z;
    outside.normal = basis[1];
    outside.bits = uint(gl_VertexID);
}
