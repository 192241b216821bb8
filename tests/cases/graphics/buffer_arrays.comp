// Arrays of uniform and storage buffers, indexed at run time.
#version 450
layout(local_size_x = 4) in;
layout(set=0, binding=0) uniform Look { mat2 turn; float gain[2]; } looks[3];
layout(set=0, binding=1) buffer Sink { uint count; vec2 items[]; } sinks[2];
layout(set=0, binding=2) uniform Pick { int which; };
void main() {
    uint group = gl_WorkGroupID.x, at = gl_LocalInvocationID.x;
    sinks[group].items[at] = looks[which].turn * vec2(looks[group].gain[at % 2u], sinks[group].items.length());
    atomicAdd(sinks[1u - group].count, at + group * gl_NumWorkGroups.x);
}
// differs from SPIRV-Cross: once this is optimised, it asks for a buffer's size by a name that it never declares.
