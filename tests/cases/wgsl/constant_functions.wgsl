// Constant expressions that naga cannot evaluate.
// both: -> 1.0 2.0 0.5 3.0 1.0 0.5 3 -2.0 12.0 3.0 0x04030201 0x80000000 2.0
@group(0) @binding(0) var<storage> input: array<u32>;
@group(0) @binding(1) var<storage, read_write> out: array<u32>;

const BITS = bitcast<f32>(0x3f800000u);
const MIXED = mix(0.0, 4.0, 0.5);
const STEP = smoothstep(0.0, 2.0, 1.0);
const TURNED = transpose(mat2x2f(1, 2, 3, 4))[0].y;
const RED = unpack4x8unorm(0xffu).x;
const PARTS = modf(2.5);

@compute @workgroup_size(1)
fn main() {
    const SPLIT = frexp(5.0);
    var turned = transpose(mat2x2(1.0, 2.0, 3.0, 4.0));
    let whole = PARTS;
    out[0] = bitcast<u32>(BITS);
    out[1] = bitcast<u32>(MIXED);
    out[2] = bitcast<u32>(STEP);
    out[3] = bitcast<u32>(TURNED);
    out[4] = bitcast<u32>(RED);
    out[5] = bitcast<u32>(PARTS.fract);
    out[6] = SPLIT.exp;
    out[7] = bitcast<u32>(determinant(mat2x2(1, 2, 3, 4)));
    out[8] = bitcast<u32>(ldexp(1.5, 3));
    out[9] = bitcast<u32>(turned[0].y);
    out[10] = pack4xU8(vec4(1, 2, 3, 4));
    out[11] = bitcast<u32>(-2147483648);
    out[12] = bitcast<u32>(whole.whole + f32(input[0]));
}
