// By the definition of textureGatherOffsets: texel (i0, j0) of the footprint at each offset.
#version 450
layout(set=0, binding=0) uniform sampler2D t;
layout(set=0, binding=1) uniform sampler2DShadow shadow;
layout(location=0) in vec4 q;
layout(location=0) out vec4 color[2];
#define PLAIN(x, y) textureGatherOffset(t, q.st, ivec2(x, y), 1).w
#define COMPARED(x, y) textureGatherOffset(shadow, q.st, 0.5, ivec2(x, y)).w
void main() {
    color[0] = vec4(PLAIN(-2, 1), PLAIN(3, 0), PLAIN(0, -4), PLAIN(5, 5));
    color[1] = vec4(COMPARED(-2, 1), COMPARED(3, 0), COMPARED(0, -4), COMPARED(5, 5));
}
