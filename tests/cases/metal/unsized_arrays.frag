// Arrays of textures whose length the host decides.
#version 450
#extension GL_EXT_nonuniform_qualifier : require
layout(set = 0, binding = 0) uniform sampler2D pages[];
layout(location = 0) in vec2 uv;
layout(location = 1) flat in int page;
layout(location = 0) out vec4 color;
void main() { color = texture(pages[nonuniformEXT(3 * page + 1)], uv); }
