// Sizes, layers, levels and samples.
#version 450
layout(set=0, binding=0) uniform sampler2D t;
layout(set=0, binding=1) uniform sampler2DArray pages;
layout(set=0, binding=2) uniform sampler3D v;
layout(set=0, binding=3) uniform samplerCubeArray cubes;
layout(set=0, binding=4) uniform sampler2DMS smooth_edges;
layout(set=0, binding=5) uniform sampler2DArrayShadow shadows;
layout(location=0) in vec4 q;
layout(location=0) out vec4 color[6];
void main() {
    color[0] = vec4(textureSize(t, int(q.z + 0.5)), textureQueryLevels(t), textureSamples(smooth_edges));
    color[1] = vec4(textureSize(pages, 2), textureQueryLevels(pages));
    color[2] = vec4(textureSize(v, 1), 0.0);
    color[3] = vec4(textureSize(cubes, 1), 0.0);
    color[4] = vec4(textureSize(smooth_edges), textureSize(shadows, 1).xz);
    color[5] = texelFetch(smooth_edges, ivec2(gl_FragCoord.xy), 3);
}
