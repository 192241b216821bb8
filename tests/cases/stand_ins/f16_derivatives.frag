// Vulkan has no derivatives of halves, so these are of the same values as floats.
#version 450
layout(location=0) in vec2 uv;
layout(location=0) out vec4 color;
void main() {
    vec2 rounded = unpackHalf2x16(packHalf2x16(uv));
    color = vec4(dFdx(rounded), fwidth(rounded));
}
