// `bake` draws depth alone, and `lit` fits the only fragment stage.
struct Lit { @builtin(position) position: vec4f, @location(0) color: vec4f }

fn corner(index: u32) -> vec4f { return vec4f(f32(index & 1) * 4 - 1, f32(index >> 1) * 4 - 1, 0, 1); }

@vertex fn bake(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f { return corner(index); }
@vertex fn lit(@builtin(vertex_index) index: u32) -> Lit { return Lit(corner(index), vec4f(1, 1, 0, 1)); }
@fragment fn shade(in: Lit) -> @location(0) vec4f { return in.color; }
