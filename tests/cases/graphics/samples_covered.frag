// The samples that a fragment covers, and a mask that keeps some of them.
#version 450
layout(location=0) out vec4 color;
void main() {
    color = vec4(gl_SampleMaskIn[0], bitCount(gl_SampleMaskIn[0]), gl_FrontFacing, 1.0);
    gl_SampleMask[0] = int(gl_FragCoord.x + gl_FragCoord.y * 3.0);
}
