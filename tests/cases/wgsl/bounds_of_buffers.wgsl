// WGSL allows any element of the buffer, or none. On Metal it is the last.
// metal: -> 7 63 61 9
struct Pair { first: u32, second: u32 }
struct Input { head: vec4u, pairs: array<Pair> }
@group(0) @binding(0) var<storage> input: Input;
@group(0) @binding(1) var<storage, read_write> out: array<atomic<u32>>;

@compute @workgroup_size(1)
fn main() {
    let far = input.head.y * 1000000;
    atomicStore(&out[0], input.head[far] + 4);
    atomicStore(&out[1], input.pairs[far].second);
    atomicStore(&out[2], input.pairs[500].first - 1);
    atomicAdd(&out[far], arrayLength(&out) + 5);
}
