// both: required=5 -> 5 2.0 4.0 1 -3 6 8.0 7 3.0 2
// both: required=1 gain=0.5 enabled=0 -> 1 0.5 1.0 0 -3 2 2.0 3 1.5 0
// both: required=9 doubled=10 offset=4 -> 9 2.0 10.0 1 4 10 20.0 11 3.0 4
@group(0) @binding(0) var<storage> input: array<u32>;
@group(0) @binding(1) var<storage, read_write> out: array<u32>;

override required: u32;
@id(0) override gain: f32 = 2.0;
override doubled = gain * 2.0;
@id(7) override enabled = true;
override offset: i32 = -3;
override unused = 1u;
override half = required / 2;

var<private> next = required + 1;
var<private> pair = vec2(max(doubled, 0.0)) * 2.0;

fn plus_two() -> u32 {
    var sum = required + 2;
    return sum;
}

@compute @workgroup_size(1)
fn main() {
    out[0] = required;
    out[1] = bitcast<u32>(gain);
    out[2] = bitcast<u32>(doubled);
    out[3] = u32(enabled);
    out[4] = u32(offset);
    out[5] = next;
    out[6] = bitcast<u32>(pair.y);
    out[7] = plus_two();
    var both = vec2(gain, 1.0);
    out[8] = bitcast<u32>(both.x + both.y);
    out[9] = half;
}
