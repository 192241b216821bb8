#ifdef TINTED
@group(0) @binding(0) var<uniform> tint: vec4f;
#else
const tint = vec4f(1, 0, 0, 1);
#endif
@vertex fn vs(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f { return vec4f(f32(i & 1) * 4 - 1, f32(i >> 1) * 4 - 1, 0, 1); }
@fragment fn fs() -> @location(0) vec4f { return tint; }
