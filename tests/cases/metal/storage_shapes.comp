// Storage textures of the shapes that the host binds as another, and texel buffers.
#version 450
layout(local_size_x = 2, local_size_y = 2) in;
layout(binding = 0, rgba16f) readonly uniform imageCube cube;
layout(binding = 1, rgba16f) writeonly uniform imageCubeArray cubes;
layout(binding = 2, r32i) writeonly uniform iimage1DArray rows;
layout(binding = 3, rg32ui) readonly uniform uimageBuffer table;
layout(binding = 4, rg32ui) writeonly uniform uimageBuffer copy;
void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    int index = 2 * at.x + at.y;
    imageStore(cubes, ivec3(at, index + 3), imageLoad(cube, ivec3(at.yx, index % 6)) + vec4(imageSize(cubes), imageSize(cube).x));
    imageStore(rows, at, ivec4(imageSize(rows).x - imageSize(rows).y - index));
    imageStore(copy, index, imageLoad(table, 7 - index) + uint(imageSize(table)));
}
