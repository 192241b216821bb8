// both: -> 30 30 4 6.0 9 0 5
@group(0) @binding(0) var<storage> input: array<u32>;
@group(0) @binding(1) var<storage, read_write> out: array<u32>;

var<workgroup> tile: array<u32, 4>;
var<private> grid: array<array<u32, 2>, 2>;
const TABLE = array(10u, 20u, 30u);

@compute @workgroup_size(1)
fn main() {
    let far = input[1] * 1000000;
    var local = TABLE;
    out[0] = TABLE[far];
    out[1] = local[-i32(far)];
    out[2] = vec4(input[1], 2, 3, 4)[far];
    var m = mat3x2f(1, 2, 3, 4, 5, 6);
    out[3] = bitcast<u32>(m[far][far]);
    tile[far] = 9;
    out[4] = tile[3];
    grid[far][far] = 5;
    out[5] = grid[0][1];
    out[6] = grid[1][1];
}
