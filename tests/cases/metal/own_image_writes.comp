// A thread reads what it has just written, which on Metal takes a fence.
#version 450
layout(local_size_x = 4) in;
layout(binding = 0, r32f) uniform image2D canvas;
layout(binding = 1, r32f) uniform image2D pages[2];
layout(binding = 2) buffer Out { vec2 seen[]; };
void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    imageStore(canvas, at, vec4(at.x + 2));
    imageStore(pages[1], at, vec4(at.x + 3));
    seen[at.x] = vec2(imageLoad(canvas, at).x, imageLoad(pages[1], at).x);
}
