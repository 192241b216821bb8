#version 450
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) buffer Totals { uint totals[8]; };
layout(push_constant) uniform Step { uint amount; };
void main() { totals[0] += amount; }
