// The part of gather_four_offsets.frag whose own SPIR-V lavapipe can run.
#version 450
layout(set=0, binding=0) uniform sampler2D t;
layout(location=0) in vec4 q;
layout(location=0) out vec4 color[1];
const ivec2 corners[4] = ivec2[](ivec2(-2, 1), ivec2(3, 0), ivec2(0, -4), ivec2(5, 5));
void main() {
    color[0] = textureGatherOffsets(t, q.xy, corners, 1);
}
