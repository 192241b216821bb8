// both: -> 0 3 5 7 8 19 20 36 41 47 48
struct Inner { @size(16) first: u32, @align(16) @size(32) last: vec2u }
struct Input {
    head: vec3u,
    tail: u32,
    rotation: mat2x2f,
    inner: Inner,
    after: vec2u,
    @align(16) turns: array<mat4x2f, 3>,
    end: u32,
}
@group(0) @binding(0) var<uniform> input: Input;
@group(0) @binding(1) var<storage, read_write> out: array<u32, 11>;

@compute @workgroup_size(1)
fn main() {
    let one = input.head.y;
    out[0] = input.head.x;
    out[1] = input.tail;
    out[2] = bitcast<u32>(input.rotation[0].y);
    out[3] = bitcast<u32>(input.rotation[one][one]);
    out[4] = input.inner.first;
    out[5] = input.inner.last.y + 6;
    let whole = input;
    out[6] = whole.after.x;
    out[7] = bitcast<u32>(input.turns[one][2].x);
    out[8] = bitcast<u32>(whole.turns[2][0].y);
    out[9] = bitcast<u32>(input.turns[2][one + 2].y);
    out[10] = whole.end;
}
