// Arrays and matrices that are values, with indices that are not constant.
// both: -> 6 7 12.0 21 40 3 30 1
// both: pick=0 -> 6 7 12.0 21 40 3 10 1
@group(0) @binding(0) var<storage> input: array<u32>;
@group(0) @binding(1) var<storage, read_write> out: array<u32>;

struct Row { cells: array<u32, 2> }
const ROWS = array(Row(array(10, 11)), Row(array(20, 21)));
override pick = 2;
override picked = array(10u, 20u, 30u)[pick];

fn sum(terms: array<u32, 3>) -> u32 {
    var total = 0u;
    for (var i = 0; i < 3; i++) { total += terms[i]; }
    return total;
}

fn grid() -> array<array<u32, 2>, 2> { return array(array(input[4], 5), array(6, input[7])); }

@compute @workgroup_size(1)
fn main() {
    let one = input[1];
    out[0] = sum(array(one, 2, 3));
    out[1] = grid()[one][one];
    let m = mat2x2(1.0, 2.0, 3.0, 4.0) * f32(one);
    out[2] = bitcast<u32>((m + m + m)[one][one]);
    out[3] = ROWS[one].cells[one];
    // A `let` keeps the value that it had, whatever becomes of the variable.
    var changing = array(30u, 40u);
    let before = changing;
    changing[one] = 0;
    out[4] = before[one];
    // So does the index of a pointer.
    var index = 0u;
    let place = &changing[index];
    index = one;
    *place = 3;
    out[5] = changing[0];
    out[6] = picked;
    out[7] = one;
}
