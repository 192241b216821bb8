// Sampling with a least level of detail, alone and beside a bias, gradients and an offset.
#version 450
#extension GL_ARB_sparse_texture_clamp : require
layout(binding = 0) uniform sampler2D plane;
layout(binding = 1) uniform sampler3D volume;
layout(binding = 2) uniform sampler2DShadow shadow;
layout(location = 0) in vec4 q;
layout(location = 0) out vec4 color[5];
void main() {
    color[0] = textureClampARB(plane, q.xy, q.z);
    color[1] = textureOffsetClampARB(plane, q.xy, ivec2(1, -2), q.z, q.w);
    color[2] = textureGradClampARB(plane, q.xy, q.zw, q.wx, 1.5);
    color[3] = textureGradOffsetClampARB(volume, q.xyz, q.wzy, q.ywx, ivec3(1, 2, -3), 0.5);
    color[4] = vec4(textureClampARB(shadow, q.xyz, q.w), texture(shadow, q.xyz, q.w), textureGrad(shadow, q.xyz, q.zw, q.wx), 0.0);
}
