// A shader that runs for each sample sees that sample alone, also if only a varying asks for that.
#version 450
layout(location=0) sample in float shade;
layout(location=0) out vec4 color;
void main() { color = vec4(gl_FragCoord.xy, shade, gl_SampleMaskIn[0]); }
