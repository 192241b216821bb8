#version 450
#extension GL_ARB_fragment_shader_interlock : require
layout(pixel_interlock_ordered) in;
layout(binding = 0, rgba8) coherent uniform image2D canvas;
layout(location = 0) in vec4 paint;
void main() {
    beginInvocationInterlockARB(); // refused: interlock
    ivec2 at = ivec2(gl_FragCoord.xy);
    imageStore(canvas, at, mix(imageLoad(canvas, at), paint, paint.a));
    endInvocationInterlockARB();
}
