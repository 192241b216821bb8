// both: -> 0x42003e00 4.5
enable f16;

struct Output { pair: vec2h, sum: f32 }
@group(0) @binding(0) var<storage> input: array<u32>;
@group(0) @binding(1) var<storage, read_write> out: Output;

@compute @workgroup_size(1)
fn main() {
    let pair = mat2x2h(1.5, 0, 0, 1) * vec2h(1, f16(input[3]));
    out = Output(pair, f32(pair.x + pair.y));
}
