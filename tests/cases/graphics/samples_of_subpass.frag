// One sample of a multisampled subpass input.
#version 450
layout(input_attachment_index=0, set=0, binding=0) uniform subpassInputMS earlier;
layout(location=0) out vec4 color;
void main() { color = subpassLoad(earlier, int(gl_FragCoord.x) & 3); }
