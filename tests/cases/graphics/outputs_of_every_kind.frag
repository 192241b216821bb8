// Depth, integer targets, a gap, packed components, and an output that is read back.
#version 450
layout(location=0) in vec4 q;
layout(location=0) out ivec2 signed_pair;
layout(location=2) out uint id;
layout(location=3, component=0) out float red;
layout(location=3, component=1) out vec2 rest;
void main() {
    signed_pair = ivec2(-gl_FragCoord.xy); id = uint(signed_pair.x); red = q.x; rest = q.zw * red;
    gl_FragDepth = gl_FragCoord.z * 0.5;
    if (q.y > 0.5) return;
    gl_FragDepth += 0.25;
}
