#version 450

layout(local_size_x = 32) in;
layout(constant_id = 0) const uint FACTOR = 1;

layout(binding = 0) buffer Squares { uint values[]; } squares;

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index < squares.values.length()) {
        squares.values[index] = FACTOR * index * index;
    }
}
