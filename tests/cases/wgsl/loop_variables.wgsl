// A variable starts afresh each time its declaration is reached.
// both: -> 3 15 0 6 3
@group(0) @binding(0) var<storage> input: array<u32>;
@group(0) @binding(1) var<storage, read_write> out: array<u32>;

struct Tally { counts: array<u32, 2> }

fn fresh() -> u32 {
    var count: u32;
    count++;
    return count;
}

@compute @workgroup_size(1)
fn main() {
    var i = 0u;
    loop {
        var tally: Tally;
        var five = 5u;
        var late: u32;
        tally.counts[input[1]]++;
        out[0] += tally.counts[1];
        out[1] += five;
        five = 0;
        out[2] += late;
        if i == 0 { late = 9; }
        switch i {
            case 1, default { var inner: u32; inner += 2; out[3] += inner; }
            case 2 { out[3] += 2; continue; }
        }
        continuing {
            var step: u32;
            step += fresh();
            i += step;
            break if i >= input[3];
        }
    }
    out[4] = i;
}
