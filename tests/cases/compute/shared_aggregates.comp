#version 450
// Workgroup memory that holds structs, booleans and matrices, in a workgroup of two dimensions.
layout(local_size_x = 3, local_size_y = 2) in;

layout(std140, set = 0, binding = 0) uniform In { float x; } u;
layout(std430, set = 0, binding = 1) buffer Out { uint o[]; };

struct Cell { bool odd; mat2x3 m; vec3 v[2]; };
shared Cell cells[2][3];

void main() {
    uvec2 at = gl_LocalInvocationID.xy;
    float n = u.x + float(gl_LocalInvocationIndex);
    cells[at.y][at.x] = Cell(at.x % 2u == 1u, mat2x3(n), vec3[](vec3(n, 1, 2), vec3(3, n, 4)));
    barrier();
    Cell other = cells[1u - at.y][(at.x + 1u) % 3u];
    o[gl_LocalInvocationIndex] = uint(other.m[1].y * 100.0 + other.v[int(other.odd)].y);
}
