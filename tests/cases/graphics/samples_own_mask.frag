// A shader that runs for each sample has only that sample in its coverage mask.
#version 450
layout(location=0) out vec4 color;
void main() { color = vec4(equal(ivec4(gl_SampleID), ivec4(0, 1, 2, 3))) * float(gl_SampleMaskIn[0]); }
// differs from SPIRV-Cross: the mask has this sample alone, as in Vulkan, also when the shader names the sample itself.
//   - float(gl_SampleMaskIn)
//   + float(gl_SampleMaskIn & (1u << gl_SampleID))
