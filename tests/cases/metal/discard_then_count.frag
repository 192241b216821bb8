// Only the fragments that are left may count.
#version 450
layout(binding = 0) buffer Count { uint count; };
layout(location = 0) in float alpha;
void main() {
    if (alpha < 0.5) discard;
    atomicAdd(count, 1u);
}
