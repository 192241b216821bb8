// Integer textures, fetched and gathered.
#version 450
layout(set=0, binding=0) uniform isampler2D si;
layout(set=0, binding=1) uniform usampler2DArray ui;
layout(location=0) in vec4 q;
layout(location=0) out vec4 color[4];
void main() {
    color[0] = vec4(texelFetch(si, ivec2(gl_FragCoord.xy), 0));
    color[1] = vec4(texelFetch(ui, ivec3(gl_FragCoord.xy / 2.0, 1), 1));
    color[2] = vec4(textureGather(si, q.xy, 1));
    color[3] = vec4(textureGatherOffset(ui, q.xyz, ivec2(1, 2), 3));
}
