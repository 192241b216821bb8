#version 450
// A value that goes nowhere is no use of its input or texture.
// pass: dead-code wgsl
// goes: OpImageSampleImplicitLod
// pass: interface wgsl
// goes: OpName %uv
// goes: OpName %unwritten
// stays: OpName %color
// omits: page
layout(binding = 0) uniform sampler2D page;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
layout(location = 1) out vec4 unwritten;
void main() { vec4 lost = texture(page, uv); color = vec4(1.0); }
