// both: -> 6 3
@group(0) @binding(0) var<storage> input: array<u32>;
@group(0) @binding(1) var<storage, read_write> out: array<u32>;

override side = 3u;
var<workgroup> count: atomic<u32>;

@compute @workgroup_size(side * 2)
fn main() {
    atomicAdd(&count, 1);
    workgroupBarrier();
    out[0] = atomicLoad(&count);
    out[1] = side;
}
