// One-dimensional textures, which WGSL and Metal get as two-dimensional ones.
#version 450
layout(set=0, binding=0) uniform sampler1D t;
layout(set=0, binding=1) uniform sampler1DArray many;
layout(location=0) in vec4 q;
layout(location=0) out vec4 color[6];
void main() {
    color[0] = textureOffset(t, q.x, 3);
    color[1] = textureGrad(t, q.x, 0.1, 0.05);
    color[2] = texelFetch(t, int(gl_FragCoord.x) / 2, 1);
    color[3] = texelFetchOffset(many, ivec2(gl_FragCoord.x, 2), 0, 4);
    color[4] = textureLodOffset(many, q.xz, 1.0, -2);
    color[5] = vec4(textureSize(t, 1), textureSize(many, 2), textureQueryLevels(t));
}
// differs from SPIRV-Cross: nothing changes along the height of a one-dimensional texture.
//   - gradient2d($,
//   + gradient2d(float2($, 0),
//   - , 0.0500000007450580596923828125)
//   + , float2(0.05, 0))
