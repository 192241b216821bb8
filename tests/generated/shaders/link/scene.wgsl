// Not every vertex stage fits every fragment stage.
struct Sky { @builtin(position) position: vec4f, @location(0) tint: vec3f }
struct Solid { @builtin(position) position: vec4f, @location(1) shade: f32 }

fn corner(index: u32) -> vec4f { return vec4f(f32(index & 1) * 4 - 1, f32(index >> 1) * 4 - 1, 0, 1); }

@vertex fn vs_sky(@builtin(vertex_index) index: u32) -> Sky { return Sky(corner(index), vec3f(0, 0, 1)); }
@vertex fn vs_solid(@builtin(vertex_index) index: u32) -> Solid { return Solid(corner(index), 1); }

@fragment fn fs_sky(in: Sky) -> @location(0) vec4f { return vec4f(in.tint, 1); }
@fragment fn fs_red(in: Solid) -> @location(0) vec4f { return vec4f(in.shade, 0, 0, 1); }
@fragment fn fs_green(in: Solid) -> @location(0) vec4f { return vec4f(0, in.shade, 0, 1); }
