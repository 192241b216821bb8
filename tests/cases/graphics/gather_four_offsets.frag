// A gather with an offset for each texel.
#version 450
layout(set=0, binding=0) uniform sampler2D t;
layout(set=0, binding=1) uniform sampler2DShadow shadow;
layout(location=0) in vec4 q;
layout(location=0) out vec4 color[2];
const ivec2 corners[4] = ivec2[](ivec2(-2, 1), ivec2(3, 0), ivec2(0, -4), ivec2(5, 5));
void main() {
    color[0] = textureGatherOffsets(t, q.xy, corners, 1);
    color[1] = textureGatherOffsets(shadow, q.xy, 0.5, corners);
}
