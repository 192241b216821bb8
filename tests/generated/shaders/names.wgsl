const maxLights = 4u;
const PROGRAM = -1.5f;
const WORKGROUP_SIZE = 8u;

override gain = 2u;
@id(7) override offset: u32;

struct Option {
    box: u32,
    fooBar: u32,
    foo_bar: u32,
    Größe: u32,
}

struct Overrides { dyn: u32 }

@group(0) @binding(0) var<uniform> options: Option;
@group(0) @binding(1) var<uniform> gen: Overrides;
@group(0) @binding(2) var<storage, read_write> words: array<u32>;
@group(0) @binding(3) var<uniform> corner: vec4<u32>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(local_invocation_index) index: u32) {
    var values = array(options.box, options.fooBar, options.foo_bar, options.Größe, gen.dyn, corner.w, gain, offset);
    words[index] = values[index];
}
