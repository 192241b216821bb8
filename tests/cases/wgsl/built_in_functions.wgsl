// both: -> 0.5 2.0 0.625 3 29 2 32 -1 4 11 -1 0x04030201 20 -1 0x40003c00 2.0 -2.0 1.0 5 0 3
@group(0) @binding(0) var<storage> input: array<u32>;
@group(0) @binding(1) var<storage, read_write> out: array<u32>;

var<workgroup> cell: atomic<i32>;

@compute @workgroup_size(1)
fn main() {
    let x = f32(input[5]) / 2;
    out[0] = bitcast<u32>(modf(x).fract);
    out[1] = bitcast<u32>(modf(vec2(x)).whole.y);
    out[2] = bitcast<u32>(frexp(x).fract);
    out[3] = u32(frexp(x * 2).exp);
    out[4] = countLeadingZeros(input[4]);
    out[5] = countTrailingZeros(input[4]);
    out[6] = countTrailingZeros(input[0]);
    out[7] = u32(firstLeadingBit(i32(input[0]) - 1));
    out[8] = firstLeadingBit(input[17]);
    out[9] = dot(vec2(input[1], input[2]), vec2(input[3], input[4]));
    out[10] = u32(sign(-i32(input[9])));
    let packed = pack4xU8(vec4(input[1], input[2], input[3], input[4]));
    out[11] = packed;
    out[12] = dot4U8Packed(packed, 0x02020202);
    out[13] = u32(unpack4xI8(packed | 0xff00).y);
    out[14] = pack2x16float(vec2(1.0, x - 0.5));
    out[15] = bitcast<u32>(round(x));
    out[16] = bitcast<u32>(determinant(transpose(mat2x2(1, 2, 3, x + 1.5))));
    out[17] = bitcast<u32>(quantizeToF16(saturate(x)));
    var result = atomicCompareExchangeWeak(&cell, 0, 5);
    while !result.exchanged { result = atomicCompareExchangeWeak(&cell, 0, 5); }
    out[18] = u32(atomicLoad(&cell));
    out[19] = u32(result.old_value);
    out[20] = clamp(input[9], input[5], input[3]);
}
