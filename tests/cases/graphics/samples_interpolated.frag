// A value at each sample. The waves are short enough that the mean of the samples is not the value at the centre.
#version 450
layout(location=0) sample in vec2 at;
layout(location=1) sample noperspective in vec2 on_screen;
layout(location=0) out vec4 color[2];
void main() {
    color[0] = sin(vec4(at, on_screen) * 60.0);
    color[1] = vec4(equal(ivec4(gl_SampleID), ivec4(0, 1, 2, 3))) * sin(at.x * 60.0);
}
