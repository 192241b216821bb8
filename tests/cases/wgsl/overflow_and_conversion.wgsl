// both: -> -2147483648 -2147483648 -2 -2147483648 2 -1 2147483520 -2147483648 0 4294967040 -2147483648 15 -268435456
@group(0) @binding(0) var<storage> input: array<u32>;
@group(0) @binding(1) var<storage, read_write> out: array<u32>;

@compute @workgroup_size(1)
fn main() {
    let one = i32(input[1]);
    let highest = one * 2147483647;
    let huge = f32(one) * 1e20;
    out[0] = u32(highest + one);
    out[1] = u32(-(highest + one));
    out[2] = u32(highest * 2);
    out[3] = u32(abs(highest + one));
    out[4] = input[1] << (input[1] + 32);
    out[5] = u32(-one >> input[40]);
    out[6] = u32(i32(huge));
    out[7] = u32(i32(-huge));
    out[8] = u32(-huge);
    out[9] = u32(huge);
    out[10] = u32((vec2(highest) + vec2(one)).y);
    out[11] = extractBits(~input[0], input[28], input[20]);
    out[12] = insertBits(input[0], ~input[0], input[28], input[20]);
}
