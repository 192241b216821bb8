// A read of gl_SampleID makes the shader run for each sample, even if nothing comes of it.
#version 450
layout(set=0, binding=0) buffer Count { uint invocations; };
layout(location=0) out vec4 color;
void main() {
    int unused = gl_SampleID;
    atomicAdd(invocations, 1u);
    color = vec4(1.0);
}
