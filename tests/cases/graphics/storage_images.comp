// Loads, stores and sizes on each shape of storage image.
#version 450
layout(local_size_x = 4, local_size_y = 4) in;
layout(set=0, binding=0, rgba16f) readonly uniform image2D source;
layout(set=0, binding=1, rgba32f) writeonly uniform image2DArray pages;
layout(set=0, binding=2, r32i) uniform iimage3D volume;
layout(set=0, binding=3, r32ui) uniform uimage1D line;
layout(set=0, binding=4, rgba8) writeonly uniform image2D outputs[2];
void main() {
    ivec2 p = ivec2(gl_GlobalInvocationID.xy);
    vec4 texel = imageLoad(source, p.yx);
    imageStore(pages, ivec3(p, 2), texel + vec4(imageSize(pages), imageSize(line)));
    imageStore(volume, ivec3(p, 3), imageLoad(volume, ivec3(p, 1)) - imageSize(volume).z);
    imageStore(line, p.x * 4 + p.y, imageLoad(line, 40) + uint(p.x));
    imageStore(outputs[gl_WorkGroupID.x], p, texel);
}
