#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_scalar_block_layout : require
struct Item { vec3 at; float weight; };
layout(buffer_reference) buffer Node;
layout(buffer_reference, scalar) buffer Items { uint count; Item items[]; };
layout(buffer_reference, std430) buffer Node { Node next; vec3 shift; Items own; };
layout(buffer_reference) buffer NeverFollowed { mat3 turn; };
layout(push_constant) uniform Roots { Node first; NeverFollowed other; };
layout(binding = 0) buffer Total { float total; };
void main() {
    Node second = first.next;
    total = second.shift.z + second.own.items[second.own.count - 1].weight;
}
