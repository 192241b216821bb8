// The part of gather_four_offsets.frag whose own SPIR-V lavapipe can run.
#version 450
layout(set=0, binding=0) uniform sampler2D t;
layout(location=0) in vec4 q;
layout(location=0) out vec4 color[1];
const ivec2 corners[4] = ivec2[](ivec2(-2, 1), ivec2(3, 0), ivec2(0, -4), ivec2(5, 5));
void main() {
    color[0] = textureGatherOffsets(t, q.xy, corners, 1);
}
// differs from SPIRV-Cross: it passes the array, but Metal takes one offset. Each gather's last texel counts.
//   - t.gather(tSmplr, in.q.xy, $, component::y)
//   + float4(t.gather(tSmplr, in.q.xy, $[0], component::y).w, t.gather(tSmplr, in.q.xy, $[1], component::y).w,
//   + t.gather(tSmplr, in.q.xy, $[2], component::y).w, t.gather(tSmplr, in.q.xy, $[3], component::y).w)
