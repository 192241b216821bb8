// Comparisons on every shape of depth texture.
#version 450
layout(set=0, binding=0) uniform sampler2DShadow t;
layout(set=0, binding=1) uniform sampler2DArrayShadow pages;
layout(set=0, binding=2) uniform samplerCubeShadow cube;
layout(set=0, binding=3) uniform samplerCubeArrayShadow cubes;
layout(set=0, binding=4) uniform sampler1DShadow line;
layout(location=0) in vec4 q;
layout(location=0) out vec4 color[4];
void main() {
    color[0] = vec4(textureOffset(t, q.xyz, ivec2(2, -1)), textureLod(t, q.xyz, 0.0), textureLodOffset(t, q.xyz, 0.0, ivec2(1)), 0.0);
    color[1] = vec4(texture(cube, vec4(q.xyz - 0.5, q.x)), texture(cubes, q.xywz - 0.6, q.x), texture(line, q.xzy), 0.0);
    color[2] = textureGatherOffset(pages, q.xyz, q.x, ivec2(1, -1));
    color[3] = textureGather(cube, q.xyz - 0.5, q.x);
}
// differs from SPIRV-Cross: a layer is rounded to even and is not negative, as in Vulkan.
//   - uint(round($))
//   + uint(max(rint($), 0.0))
