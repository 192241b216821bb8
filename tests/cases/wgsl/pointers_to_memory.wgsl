// Pointer parameters into buffers and workgroup memory, also through other functions and `let`.
// both: -> 7 64 12 5 3 41 2 9 6
@group(0) @binding(0) var<storage> input: array<u32>;
@group(0) @binding(1) var<storage, read_write> out: array<u32>;

struct Cell { count: atomic<u32>, sums: array<u32, 2> }
var<workgroup> cells: array<Cell, 3>;

fn read(p: ptr<storage, u32>) -> u32 { return *p; }
fn count(p: ptr<storage, array<u32>>) -> u32 { return arrayLength(p); }
fn add(p: ptr<workgroup, u32>, term: u32) { *p += term; }
fn add_to_both(cell: ptr<workgroup, Cell>, term: u32) {
    add(&cell.sums[0], term);
    let second = &(*cell).sums[input[1]];
    add(second, 2 * term);
    atomicAdd(&cell.count, 1);
}
// The parameters have the names of the variables that they lead to.
fn copy(input: ptr<storage, u32, read_write>, out: ptr<storage, u32>, cells: u32) { *input = *out + cells; }
fn next(counter: ptr<function, u32>) -> u32 { *counter += 1; return *counter; }
fn never_called(p: ptr<uniform, u32>) -> u32 { return *p; }

@compute @workgroup_size(1)
fn main() {
    out[0] = read(&input[read(&input[7])]);
    out[1] = count(&input);
    // The index of a pointer is taken where the pointer is made, and only there.
    var index = 0u;
    let cell = &cells[next(&index)];
    index = 2;
    add_to_both(cell, 4);
    add_to_both(cell, 2);
    out[2] = cells[1].sums[1];
    add(&cells[index].sums[0], 5);
    out[3] = cells[2].sums[0];
    out[4] = next(&index);
    copy(&out[5], &input[40], 1);
    out[6] = atomicLoad(&cell.count);
    var pair = array(8u, 0u);
    let first = &pair[0];
    {
        var pair = 5u;
        out[7] = next(first);
        out[8] = next(&pair);
    }
}
