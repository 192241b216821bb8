// Fine, coarse and plain derivatives.
#version 450
layout(location=0) in vec4 q;
layout(location=0) out vec4 color[3];
void main() {
    vec2 v = q.xy * q.zw * 40.0;
    color[0] = vec4(dFdxFine(v), dFdyFine(v)); color[1] = vec4(dFdxCoarse(v), dFdyCoarse(v));
    color[2] = vec4(fwidth(v), fwidthFine(v.x), fwidthCoarse(v.y));
}
