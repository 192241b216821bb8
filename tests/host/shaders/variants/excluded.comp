#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer Value { uint value; };
#ifdef FOG
layout(set = 1, binding = 0) uniform Fog { uint density; };
#else
const uint density = 0u;
#endif
void main() { value = LEVEL + density; }
