// Sampling outside the fragment stage, where the level is zero.
#version 450
layout(set=1, binding=3) uniform sampler2D heights;
layout(set=2, binding=0) uniform sampler2DShadow shadow;
layout(location=0) in vec4 pos;
layout(location=0) out vec4 shade;
void main() { gl_Position = pos; shade = texture(heights, pos.xy) + texture(shadow, pos.xyz) + textureLod(heights, pos.yx, 2.0); }
