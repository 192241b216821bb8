// both: -> 4 6 9 5
// both: width=6 -> 6 15 9 5
@group(0) @binding(0) var<storage> input: array<u32>;
@group(0) @binding(1) var<storage, read_write> out: array<u32>;

override width = 4u;
override rows: i32 = 3;

var<workgroup> tile: array<u32, width>;
var<workgroup> wide: array<u32, rows * 2 + 1>;
var<workgroup> count: atomic<u32>;

@compute @workgroup_size(width)
fn main(@builtin(local_invocation_index) index: u32) {
    tile[index] += index;
    atomicAdd(&count, 1);
    workgroupBarrier();
    if index == 0 {
        out[0] = atomicLoad(&count);
        for (var i = 0u; i < width; i++) {
            out[1] += tile[i];
        }
        tile[input[1] * 1000] = 9;
        out[2] = tile[width - 1];
        wide[input[1] * 1000] = 5;
        out[3] = wide[6] + wide[0];
    }
}
