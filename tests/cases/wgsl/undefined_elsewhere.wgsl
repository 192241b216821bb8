// wgpu gets these wrong on Vulkan, or leaves them to the driver.
// metal: -> 1 0 1 0.15625 1.0
@group(0) @binding(0) var<storage> input: array<u32>;
@group(0) @binding(1) var<storage, read_write> out: array<u32>;

@compute @workgroup_size(1)
fn main() {
    let one = f32(input[1]);
    let nan = bitcast<f32>(input[1] * 0x7fc00000);
    out[0] = u32(nan != nan);
    out[1] = u32(nan == nan);
    out[2] = u32(bool(nan));
    // The formula holds for a falling step too.
    out[3] = bitcast<u32>(smoothstep(one * 4, one - 1, one * 3));
    out[4] = bitcast<u32>(clamp(one * 2, one * 3, one));
}
