// both: -> 4 5 6 0 12 13 14 0
@group(0) @binding(0) var<uniform> input: array<vec4u, 4>;
@group(0) @binding(1) var<storage, read_write> out: array<vec3u>;

@compute @workgroup_size(1)
fn main() {
    let all = input;
    out[0] = input[1].xyz;
    out[arrayLength(&out) - 1] = all[3].xyz;
}
