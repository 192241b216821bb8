struct Params { gain: f32, mode: u32 }
struct Item { place: vec2f }
@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read_write> items: array<Item>;
@compute @workgroup_size(1) fn main() { items[params.mode].place += params.gain; }
