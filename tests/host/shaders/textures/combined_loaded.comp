#version 450
layout(local_size_x = 1) in;
layout(binding = 0) uniform sampler2D source;
layout(binding = 1) buffer Out { float result[]; } outs;
void main() { outs.result[0] = texelFetch(source, ivec2(0), 0).r; }
