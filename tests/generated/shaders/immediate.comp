#version 450

layout(binding = 0) buffer Sum { uint sum; };
layout(push_constant) uniform Step { uint amount; };

void main() {
    sum += amount;
}
