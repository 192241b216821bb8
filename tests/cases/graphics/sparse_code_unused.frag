// Sparse reads whose residency is never tested.
#version 450
#extension GL_ARB_sparse_texture2 : require
layout(set=0, binding=0) uniform sampler2D tex;
layout(location=0) in vec2 uv;
layout(location=0) out vec4 color[3];
void main() {
    sparseTextureARB(tex, uv, color[0]);
    sparseTexelFetchARB(tex, ivec2(abs(uv) * 8.0), 1, color[1]);
    sparseTextureGatherARB(tex, uv, color[2], 2);
}
// differs from SPIRV-Cross: it has no sparse reads.
