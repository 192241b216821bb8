// WGSL runs what follows a discard, even in its own block, and drops its stores.
// draws: 6
// stores
@group(0) @binding(0) var<storage> ramp: array<f32>;
@group(0) @binding(1) var<storage, read_write> marks: array<atomic<u32>>;
fn tested(x: u32) -> f32 {
    if x % 2 == 0 {
        discard;
        atomicStore(&marks[x], 1);
    }
    return 6 * ramp[x];
}
@fragment fn main(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let x = u32(pixel.x);
    let value = tested(x);
    while !atomicCompareExchangeWeak(&marks[x], 0, 1).exchanged && atomicLoad(&marks[x]) == 0 {}
    return vec4f(dpdxFine(value));
}
