#version 450

layout(set = 0, binding = 7) buffer Sum { uint sum; };
layout(set = 2, binding = 3) uniform Item { uint value; } item;
layout(push_constant) uniform Scale { uint factor; } scale;

void main() {
    sum += item.value * scale.factor;
}
