// Queries the mip level a sample would use.
#version 450
layout(set=0, binding=0) uniform texture2D tex;
layout(set=0, binding=1) uniform sampler smp;
layout(location=0) in vec2 uv;
layout(location=0) out vec4 color;
void main() { color = textureQueryLod(sampler2D(tex, smp), uv).xyxy; } // refused: level
