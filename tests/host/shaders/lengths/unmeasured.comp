#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer Queue { uint count; vec4 entries[]; } queue;
void main() { queue.count += 1u; }
