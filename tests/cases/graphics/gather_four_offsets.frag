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
// differs from SPIRV-Cross: it passes the array, but Metal takes one offset. Each gather's last texel counts.
//   - t.gather(tSmplr, in.q.xy, $, component::y)
//   + float4(t.gather(tSmplr, in.q.xy, $[0], component::y).w, t.gather(tSmplr, in.q.xy, $[1], component::y).w,
//   + t.gather(tSmplr, in.q.xy, $[2], component::y).w, t.gather(tSmplr, in.q.xy, $[3], component::y).w)
//   - shadow.gather_compare(shadowSmplr, in.q.xy, 0.5, $)
//   + float4(shadow.gather_compare(shadowSmplr, in.q.xy, 0.5, $[0]).w, shadow.gather_compare(shadowSmplr, in.q.xy, 0.5, $[1]).w,
//   + shadow.gather_compare(shadowSmplr, in.q.xy, 0.5, $[2]).w, shadow.gather_compare(shadowSmplr, in.q.xy, 0.5, $[3]).w)
