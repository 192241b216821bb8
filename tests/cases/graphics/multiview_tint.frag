#version 450
#extension GL_EXT_multiview : require
layout(location = 0) out vec4 color;
void main() { color = vec4(gl_ViewIndex, 0.0, 1 - gl_ViewIndex, 1.0); } // refused: multiview
// differs from SPIRV-Cross: views are Metal's vertex amplification, where it draws one view or more instances.
//   - gl_ViewIndex = 0
//   + gl_ViewIndex = __msl_input::amplification_id()
