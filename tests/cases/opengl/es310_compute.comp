#version 310 es
precision highp image2D;
layout(local_size_x = 2) in;
layout(std430, binding = 1) buffer Data { uvec2 words[2]; } data;
layout(rgba8, binding = 1) writeonly uniform image2D target;
uniform uint factor;
void main() {
    uvec2 sum;
    sum = data.words[gl_LocalInvocationIndex] * factor;
    data.words[gl_LocalInvocationIndex] = sum + 3u;
    imageStore(target, ivec2(gl_LocalInvocationIndex, 1), vec4(0.25));
}
