// needs: shaderFloat64
#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { dvec2 sum; double parts[]; };
void main() { sum = dvec2(parts[0] + parts[1], sqrt(parts[2])); }
