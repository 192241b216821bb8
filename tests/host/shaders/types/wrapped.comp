#version 450
layout(local_size_x = 1) in;
struct Params { float gain; uint mode; };
struct Item { vec2 place; };
layout(binding = 0) uniform ParamsBlock { Params params; };
layout(binding = 1) buffer Items { Item items[]; };
void main() { items[params.mode].place *= params.gain; }
