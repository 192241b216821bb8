// both: -> 9 0 -2147483648 0 9 0 -3 -1 9 4 -1.5
@group(0) @binding(0) var<storage> input: array<u32>;
@group(0) @binding(1) var<storage, read_write> out: array<u32>;

@compute @workgroup_size(1)
fn main() {
    let zero = i32(input[0]);
    let nine = i32(input[9]);
    let lowest = i32(input[1] << 31);
    out[0] = u32(nine / zero);
    out[1] = u32(nine % zero);
    out[2] = u32(lowest / (zero - 1));
    out[3] = u32(lowest % (zero - 1));
    out[4] = input[9] / input[0];
    out[5] = input[9] % input[0];
    out[6] = u32((zero - 7) / 2);
    out[7] = u32((zero - 7) % 2);
    let pair = vec2(input[9]) / vec2(input[0], input[2]);
    out[8] = pair.x;
    out[9] = pair.y;
    out[10] = bitcast<u32>((f32(zero) - 5.5) % 2.0);
}
