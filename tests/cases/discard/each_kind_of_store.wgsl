// Each store is dropped, and the derivatives inside it are still taken.
// draws: 9
// stores
@group(0) @binding(0) var<storage> ramp: array<f32>;
@group(0) @binding(1) var<storage, read_write> marks: array<atomic<u32>>;
var<private> is_discarded = 0u;
fn counted(x: u32) -> u32 {
    is_discarded++;
    return x;
}
fn mark(word: ptr<storage, atomic<u32>, read_write>) {
    let old = atomicExchange(word, 1);
}
@fragment fn main(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let x = u32(pixel.x);
    if x % 2 == 0 { discard; }
    mark(&marks[x]);
    atomicStore(&marks[counted(x)], u32(dpdxFine(ramp[x]) * 0) + 1);
    var most = 0u;
    most = atomicMax(&marks[x], counted(1));
    _ = atomicOr(&marks[x], 1);
    for (var i = atomicOr(&marks[x], 1) & 0; i < 1 + (atomicAnd(&marks[x], 1) & 0); i++) { }
    return(vec4f(dpdxFine(ramp[x] + f32(is_discarded * x)) * 3));
}
