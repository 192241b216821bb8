// A comparison sample at an explicit, non-zero mip level.
#version 450
layout(set=0, binding=0) uniform texture2D depthMap;
layout(set=0, binding=1) uniform samplerShadow cmp;
layout(location=0) in vec4 q;
layout(location=0) out vec4 color;
void main() { color = vec4(textureLod(sampler2DShadow(depthMap, cmp), q.xyz, 2.0)); } // refused: level
