// What the specification defines, and SPIR-V or Metal does not.
// both: -> 3 -3 1.0 0.84375 0.15625 1 0 0 0 -1 7 0xf0000000 65504 -65504 0 1 -8 2147483520 4294967040 -2147483648
enable f16;
@group(0) @binding(0) var<storage> input: array<u32>;
@group(0) @binding(1) var<storage, read_write> out: array<u32>;

@compute @workgroup_size(1)
fn main() {
    let one = f32(input[1]);
    let minus = -i32(input[1]);
    // With its limits the wrong way round, an integer `clamp` is `min(max(e, low), high)`.
    out[0] = clamp(input[4], input[5], input[3]);
    out[1] = u32(clamp(minus * 4, minus, minus * 3));
    out[2] = bitcast<u32>(clamp(one * 7, one - 1, one));
    out[3] = bitcast<u32>(smoothstep(one - 1, one * 4, one * 3));
    out[4] = bitcast<u32>(1 - smoothstep(one - 1, one * 4, one * 3));
    // Lowest by -1, in one component only.
    let quotients = vec2(-1, minus << 31) / vec2(minus);
    out[5] = u32(quotients.x);
    out[6] = u32(quotients.y - (minus << 31));
    out[7] = extractBits(~input[0], input[40], input[5]);
    out[8] = u32(extractBits(minus, input[3], input[0]));
    out[9] = u32(extractBits(minus << 31, input[31], input[63]));
    out[10] = insertBits(input[7], input[0], input[32], input[4]);
    out[11] = insertBits(input[0], ~input[0], 28, input[9]);
    out[12] = u32(i32(f16(one) * 65504));
    out[13] = u32(i32(f16(one) * -65504));
    out[14] = u32(-f16(one));
    out[15] = (vec2(input[1]) << vec2(input[32], input[1])).x;
    out[16] = u32((minus * 16) >> input[33]);
    let huge = vec2(one, -one) * 3e38;
    out[17] = u32(vec2i(huge).x);
    out[18] = vec2u(huge).x;
    out[19] = u32(abs(vec2i(huge)).y);
}
