#version 450
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) buffer Totals { uint totals[8]; };
layout(set = 1, binding = 0) uniform First { uint first; };
layout(set = 2, binding = 0) uniform Second { uint second; };
layout(set = 3, binding = 0) uniform Last { uint value; } last;
layout(push_constant) uniform Place { uint slot; };
void main() { totals[slot] = first + second + last.value; }
