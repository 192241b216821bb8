// Every pair is sampled with constant indices, and the result is picked afterwards.
#version 450
layout(set=0, binding=0) uniform texture2D pages[3];
layout(set=0, binding=1) uniform sampler samplers[3];
layout(set=0, binding=2) uniform Pick { int a; int b; };
layout(location=0) in vec4 q;
layout(location=0) out vec4 color[3];
#define PLAIN(t, s) texture(sampler2D(pages[t], samplers[s]), q.xy)
#define TAP(t, s) textureLod(sampler2D(pages[t], samplers[s]), q.xy, 1.0)
#define ROW(f, t) f(t, 0), f(t, 1), f(t, 2)
void main() {
    vec4 plain[9] = { ROW(PLAIN, 0), ROW(PLAIN, 1), ROW(PLAIN, 2) };
    vec4 taps[9] = { ROW(TAP, 0), ROW(TAP, 1), ROW(TAP, 2) };
    color[0] = plain[3 * a + 3 - a];
    color[1] = taps[3 * (b - 1) + b];
    color[2] = taps[a] - 2.0 * taps[a - 1];
}
