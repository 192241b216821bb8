// both: -> 0 0 0 0 0 7 0 8
@group(0) @binding(0) var<storage> input: array<u32>;
@group(0) @binding(1) var<storage, read_write> out: array<u32>;

struct Tile { count: atomic<u32>, weights: array<vec3f, 5>, rotation: mat2x2f }

var<workgroup> flag: bool;
var<workgroup> words: array<u32, 100>;
var<workgroup> tiles: array<Tile, 3>;
var<workgroup> arrivals: atomic<u32>;
var<private> own: array<u32, 2>;

@compute @workgroup_size(4, 2)
fn main(@builtin(local_invocation_index) index: u32) {
    atomicAdd(&arrivals, 1);
    if index == 7 {
        var local: vec2u;
        out[0] = u32(flag) + own[1] + local.y;
        for (var i = 0; i < 100; i++) {
            var fresh: u32;
            out[1] |= words[i] + fresh;
            fresh = 1;
        }
        out[2] = atomicLoad(&tiles[2].count);
        out[3] = bitcast<u32>(tiles[input[1]].weights[4].z);
        out[4] = bitcast<u32>(tiles[0].rotation[1].y);
        out[5] = index;
    }
    workgroupBarrier();
    out[7] = atomicLoad(&arrivals);
}
