// both: -> 11 13 1
enable subgroups;
requires subgroup_id;
@group(0) @binding(0) var<storage> input: array<u32>;
@group(0) @binding(1) var<storage, read_write> out: array<u32>;

@compute @workgroup_size(4)
fn main(@builtin(subgroup_invocation_id) lane: u32) {
    let own = input[10 + lane];
    let second = subgroupBroadcast(own, 1);
    let last = subgroupShuffle(own, i32(input[3]));
    if subgroupElect() {
        out[0] = second;
        out[1] = last;
        out[2] += lane + 1;
    }
}
