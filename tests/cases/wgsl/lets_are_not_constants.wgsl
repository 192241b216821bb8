// An operation on a `let` happens at run time, where WGSL defines it.
// both: -> 7 0 4 2 6
@group(0) @binding(0) var<storage> input: array<u32>;
@group(0) @binding(1) var<storage, read_write> out: array<u32>;

@compute @workgroup_size(1)
fn main() {
    let zero = 0;
    let far = 4;
    let wide = 33u;
    out[0] = u32(7 / zero);
    out[1] = u32(7 % zero);
    out[2] = vec4(4u)[far];
    out[3] = input[1] << wide;
    const THREE = 3u;
    let three = THREE;
    const SIX = THREE * 2;
    out[4] = SIX + three - 3;
}
