// both: -> 6 3 15 2
enable subgroups;
@group(0) @binding(0) var<storage> input: array<u32>;
@group(0) @binding(1) var<storage, read_write> out: array<u32>;

@compute @workgroup_size(4)
fn main(@builtin(subgroup_invocation_id) lane: u32) {
    let results = vec4(subgroupAdd(lane), subgroupExclusiveAdd(lane), subgroupBallot(true).x, subgroupShuffleXor(lane, 1u));
    if lane == 3 {
        for (var i = 0; i < 4; i++) { out[i] = results[i]; }
    }
}
