#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer Grid { uint frame; vec4 cells[1024 * 1024]; };
void main() { cells[frame] = vec4(1); }
