#version 450
#extension GL_EXT_multiview : require
layout(binding = 0) uniform Eyes { mat4 view[2]; };
layout(location = 0) in vec4 position;
void main() { gl_Position = view[gl_ViewIndex] * position; } // refused: multiview
// differs from SPIRV-Cross: views are Metal's vertex amplification, where it draws one view or more instances.
//   - gl_ViewIndex = 0
//   + gl_ViewIndex = __msl_input::amplification_id()
