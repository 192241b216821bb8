// Textures and samplers picked from two arrays at run time, also through a function.
#version 450
layout(set=0, binding=0) uniform texture2D pages[3];
layout(set=0, binding=1) uniform sampler samplers[3];
layout(set=0, binding=2) uniform Pick { int a; int b; };
layout(location=0) in vec4 q;
layout(location=0) out vec4 color[3];
vec4 tap(texture2D t, sampler s) { return textureLod(sampler2D(t, s), q.xy, 1.0); }
void main() {
    color[0] = texture(sampler2D(pages[a], samplers[a]), q.xy);
    color[1] = tap(pages[b], samplers[b]) + tap(pages[0], samplers[1]) + tap(pages[2], samplers[0]);
    color[2] = vec4(textureSize(sampler2D(pages[b], samplers[0]), 1), 0.0, 0.0);
}
