@group(0) @binding(0) var<storage, read_write> counter: u32;
@group(0) @binding(0) var<storage, read_write> level: f32;
@group(0) @binding(1) var<uniform> tint: vec4f;

@compute @workgroup_size(1) fn count() { counter += 1; }
@compute @workgroup_size(1) fn halve() { level /= 2; }

@vertex fn place(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(f32(index & 1) * 4 - 1, f32(index >> 1) * 4 - 1, 0, 1);
}

@fragment fn tinted() -> @location(0) vec4f { return tint; }
@fragment fn inverted() -> @location(0) vec4f { return vec4f(1 - tint.rgb, 1); }
