// Each kind of sparse read, with its residency in the first channel of its colour.
#version 450
#extension GL_ARB_sparse_texture2 : require
#extension GL_ARB_sparse_texture_clamp : require
layout(binding=0) uniform sampler2D plain;
layout(binding=1) uniform sampler2DShadow shadow;
layout(binding=2, r32f) readonly uniform image2D image;
layout(location=0) in vec2 uv;
layout(location=0) out vec4 color[7];
vec4 marked(int code, vec4 texel) { return vec4(sparseTexelsResidentARB(code), texel.x, texel.y, texel.w); }
void main() {
    vec4 texel;
    float lit;
    ivec2 at = ivec2(abs(uv) * 8.0);
    int code = sparseTextureClampARB(plain, uv, 1.5, texel, 0.5);
    color[0] = marked(code, texel);
    code = sparseTexelFetchOffsetARB(plain, at, 1, ivec2(1, 2), texel);
    color[1] = marked(code, texel);
    code = sparseTextureGatherARB(plain, uv, texel, 2);
    color[2] = marked(code, texel);
    code = sparseTextureARB(shadow, vec3(uv, 0.4), lit);
    color[3] = marked(code, vec4(lit));
    code = sparseTextureGatherARB(shadow, uv, 0.6, texel);
    color[4] = marked(code, texel);
    code = sparseImageLoadARB(image, at, texel);
    color[5] = marked(code, texel);
    const ivec2 offsets[4] = ivec2[](ivec2(0, 1), ivec2(2, 3), ivec2(-4, 5), ivec2(6, -7));
    code = sparseTextureGatherOffsetsARB(plain, uv, offsets, texel);
    color[6] = marked(code, texel);
}
// differs from SPIRV-Cross: it has no sparse reads.
