// A read of a `sample` input makes the shader run for each sample, even if nothing comes of it.
#version 450
layout(set=0, binding=0) buffer Count { uint invocations; };
layout(location=0) in Inputs { vec2 plain; sample vec2 fine; };
layout(location=0) out vec4 color;
void main() {
    vec2 unused = fine;
    atomicAdd(invocations, 1u);
    color = vec4(1.0);
}
