// A cleared sample mask drops the fragment.
#version 450
layout(location=0) out vec4 color;
void main() { color = vec4(gl_SampleMaskIn[0]); gl_SampleMask[0] = int(gl_FragCoord.x); }
