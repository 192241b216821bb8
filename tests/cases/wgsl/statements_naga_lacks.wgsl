// both: -> 4 4 0 3 100 99 5 14 8 1
requires swizzle_assignment;
@group(0) @binding(0) var<storage> input: array<u32>;
@group(0) @binding(1) var<storage, read_write> out: array<u32>;

fn bits(value: u32) -> u32 {
    var rest = value;
    var count = 0u;
    loop {
        if rest == 0 { return count; }
        rest /= 2;
        count++;
    }
}

fn one() -> u32 @diagnostic(off, derivative_uniformity) {
    return 1;
    let unreached = 2;
}

@compute @workgroup_size(1)
fn main() {
    out[0] = bits(input[9]);
    var v = vec4u();
    v.zx = vec2(input[3], input[4]);
    out[1] = v.x;
    out[2] = v.y;
    out[3] = v.z;
    let p = &v;
    p.yzw.yx = vec2(99, 100);
    out[4] = v.y;
    out[5] = v.z;
    v.wzx[input[0]] = 5;
    out[6] = v.w;
    v.rgb += vec3(7);
    v.wx.y += 3;
    out[7] = v.x;
    let four = i32(input[4]);
    out[8] = u32(four--four);
    out[9] = one();
}
