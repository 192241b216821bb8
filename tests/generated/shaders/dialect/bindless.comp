#version 450
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_samplerless_texture_functions : require
layout(local_size_x = 4) in;
layout(set = 0, binding = 0) buffer Picked { uint picked[4]; };
layout(set = 1, binding = 0) uniform utexture2D maps[];
layout(set = 1, binding = 1) readonly buffer List { uint first; } lists[];

void main() {
    uint lane = gl_LocalInvocationIndex;
    picked[lane] = texelFetch(maps[nonuniformEXT(lane % 3)], ivec2(0), 0).x + lists[nonuniformEXT(lane / 2)].first;
}
