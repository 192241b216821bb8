// Storage images of two formats through one function, whose parameter glslang gives no format.
#version 450
layout(local_size_x = 4, local_size_y = 4) in;
layout(set=0, binding=0, rgba32f) writeonly uniform image2D wide;
layout(set=0, binding=1, rgba8) writeonly uniform image2D narrow[2];
void paint(writeonly image2D target, float shade) {
    imageStore(target, ivec2(gl_LocalInvocationID.xy), vec4(shade, 0.0, 1.0, 1.0));
}
void main() {
    paint(wide, 0.25);
    paint(narrow[1], 1.0);
}
