// naga miscounts the components of these, when it reads the text or when wgpu sets the overrides.
// both: -> 0 1.0 0 7 3 4 3 1
// both: first=0 -> 0 1.0 0 7 3 4 0 1
@group(0) @binding(0) var<storage> input: array<u32>;
@group(0) @binding(1) var<storage, read_write> out: array<u32>;

const UP = vec4(vec3i(), 2);
const ZERO = vec3f();
const ORIGIN = vec4f(ZERO, 1.0);
const RGB = vec3u(1, 2, 3);
override first = true;
override seven = 7u;

@compute @workgroup_size(1)
fn main() {
    out[0] = u32(UP.y);
    out[1] = bitcast<u32>(ORIGIN.w);
    out[2] = vec4(vec3u(), seven).y;
    let none = vec2u();
    out[3] = vec3(none, seven).z;
    out[4] = select(vec4u(), vec4(RGB, 4), true).z;
    out[5] = select(vec4(0u, RGB), vec4(RGB, 4), vec4(vec2(false), vec2(true))).w;
    out[6] = select(vec4u(), vec4(RGB, 4), first).z;
    out[7] = input[1];
}
