#version 450
#extension GL_EXT_multiview : require
layout(location = 0) out vec4 color;
void main() { color = vec4(gl_ViewIndex, 0.0, 1 - gl_ViewIndex, 1.0); } // refused: multiview
// differs from SPIRV-Cross: views are Metal's vertex amplification, where it draws one view or more instances.
//   - const uint gl_ViewIndex = 0;
//   - reference_main(
//   + reference_main(uint gl_ViewIndex [[amplification_id]]
