#version 430
layout(local_size_x = 4) in;
layout(binding = 0) uniform Scene { vec4 tint; };
layout(binding = 0) uniform sampler2D source;
layout(binding = 0, std430) buffer Sums { float sums[8]; };
layout(binding = 0, rgba32f) writeonly uniform image2D target;
layout(binding = 1) buffer Shared { float spread[4]; };
uniform int row;
shared float common_value;
void main() {
    uint i = gl_LocalInvocationID.x;
    if (i == 0u) common_value = tint.x;
    barrier();
    vec4 texel = texelFetch(source, ivec2(i, row), 0) * tint;
    sums[i] += texel.x + common_value;
    spread[i] = texel.y;
    imageStore(target, ivec2(i, row), texel);
}
