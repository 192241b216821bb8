// both: -> 10 11 12 13 14 15
requires linear_indexing;
@group(0) @binding(0) var<storage> input: array<u32>;
@group(0) @binding(1) var<storage, read_write> out: array<u32>;

@compute @workgroup_size(3, 2)
fn main(
    @builtin(global_invocation_index) index: u32,
    @builtin(global_invocation_id) id: vec3u,
    @builtin(workgroup_index) group: u32,
) {
    out[index] = input[10 + id.x + 3 * id.y] + group;
}
