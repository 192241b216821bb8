// both: -> 11 0 25 7 9
@group(0) @binding(0) var<storage> input: array<u32>;
@group(0) @binding(1) var<storage, read_write> out: array<u32>;

struct Pair { first: u32, rest: array<u32, 2> }
var<private> kept: Pair;

fn add(sum: ptr<function, u32>, term: u32) { *sum += term; }
fn add_twice(sums: ptr<function, array<u32, 2>>, term: u32) {
    add(&(*sums)[input[1]], term);
    add(&(*sums)[1], term);
}
fn overwrite(unused: ptr<private, u32>) { kept.first = 7; }
fn raise(value: ptr<private, u32>) { *value += 9; }

@compute @workgroup_size(1)
fn main() {
    var pair = Pair(1, array(0, 5));
    let first = &pair.first;
    add(first, 10);
    add_twice(&pair.rest, 10);
    overwrite(&kept.first);
    raise(&kept.rest[input[1]]);
    out[0] = pair.first;
    out[1] = pair.rest[0];
    out[2] = pair.rest[1];
    out[3] = kept.first;
    out[4] = kept.rest[1];
}
