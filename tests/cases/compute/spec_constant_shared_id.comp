#version 450
// One id for the workgroup size and for a constant of another type and default.
layout(local_size_x = 2, local_size_x_id = 0) in;
layout(constant_id = 0) const int BLOCK = 3;
layout(std430, set = 0, binding = 0) readonly buffer In { uint i[]; };
layout(std430, set = 0, binding = 1) buffer Out { uint o[]; };
shared uint tile[BLOCK];

void main() {
    tile[gl_LocalInvocationIndex] = i[0] + gl_WorkGroupSize.x;
    barrier();
    o[gl_LocalInvocationIndex] = tile[0] + 100 * tile.length();
}
