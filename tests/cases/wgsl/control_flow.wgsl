// both: -> 12 3 100 200 200 7 1 5
@group(0) @binding(0) var<storage> input: array<u32>;
@group(0) @binding(1) var<storage, read_write> out: array<u32>;

fn bump(counter: ptr<function, u32>) -> bool {
    *counter += 1;
    return true;
}

fn classify(x: u32) -> u32 {
    switch x {
        case 0, 1: { return 100; }
        case 2, default: { break; }
        case 3: { return 300; }
    }
    return 200;
}

var<private> total: u32 = 2;
fn add(to: ptr<private, u32>, amount: u32) { *to += amount; }

var<workgroup> chosen: u32;

@compute @workgroup_size(2)
fn main(@builtin(local_invocation_index) index: u32) {
    if index == 1 { chosen = 5; }
    let seen = workgroupUniformLoad(&chosen);
    if index != 0 { return; }
    var i = 0u;
    loop {
        let square = i * i;
        if i == 1 { continue; }
        out[0] += square * 3;
        continuing {
            i += 1;
            break if square >= 4;
        }
    }
    out[1] = i;
    out[2] = classify(input[1]);
    out[3] = classify(input[2]);
    out[4] = classify(input[9]);
    add(&total, input[5]);
    out[5] = total;
    var calls = 0u;
    _ = input[0] == 1 && bump(&calls);
    _ = input[0] == 1 || bump(&calls);
    out[6] = calls;
    out[7] = seen;
}
