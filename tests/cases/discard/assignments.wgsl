// An index is computed before the value, and a store after the last derivative is dropped too.
// draws: 4
// stores
@group(0) @binding(0) var<storage> ramp: array<f32>;
@group(0) @binding(1) var<storage, read_write> marks: array<vec2u>;
var<private> pair: u32;
var<private> slope: f32;
fn next(x: u32) -> u32 {
    slope += dpdxFine(ramp[x]);
    pair += 1;
    return 1;
}
fn test(x: u32) {
    if x % 2 == 0 { discard; }
}
@fragment fn main(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let x = u32(pixel.x);
    test(x);
    pair = x / 2;
    marks[pair][x % 2] |= next(x);
    let all = &marks;
    (*all)[x / 2 * next(x)][x % 2] = 1;
    slope += dpdxFine(f32(pair * x)) * 0 + 2 * dpdxFine(ramp[x]);
    marks[x / 2][x % 2] = 1;
    return vec4f(slope);
}
