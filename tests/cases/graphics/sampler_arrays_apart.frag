// A texture and a sampler picked at run time by different indices. Neighbouring samplers wrap differently.
#version 450
layout(set=0, binding=0) uniform texture2D pages[3];
layout(set=0, binding=1) uniform sampler samplers[3];
layout(set=0, binding=2) uniform Pick { int a; int b; };
layout(location=0) in vec4 q;
layout(location=0) out vec4 color[3];
vec4 tap(texture2D t, sampler s) { return textureLod(sampler2D(t, s), q.xy, 1.0); }
void main() {
    color[0] = texture(sampler2D(pages[a], samplers[3 - a]), q.xy);
    color[1] = tap(pages[b - 1], samplers[b]);
    color[2] = tap(pages[0], samplers[a]) - 2.0 * tap(pages[0], samplers[a - 1]);
}
