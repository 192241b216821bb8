// Neither driver has sparse textures, so these are the ordinary reads.
#version 450
layout(set=0, binding=0) uniform sampler2D tex;
layout(location=0) in vec2 uv;
layout(location=0) out vec4 color[3];
void main() {
    color[0] = texture(tex, uv);
    color[1] = texelFetch(tex, ivec2(abs(uv) * 8.0), 1);
    color[2] = textureGather(tex, uv, 2);
}
