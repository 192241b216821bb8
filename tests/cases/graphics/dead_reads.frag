// A resource that is read only for a value that nothing uses.
#version 450
layout(set=0, binding=0) uniform sampler2D spare;
layout(location=0) in vec2 uv;
layout(location=0) out vec4 color;
void main() {
    vec4 unused = texture(spare, uv);
    color = vec4(uv, 0.0, 1.0);
}
