struct VIn { @location(0) position: vec2f }
struct InstanceIn { @location(1) offset: vec2f, @location(2) color: vec4f }
struct Varyings { @builtin(position) position: vec4f, @location(0) color: vec4f }
@vertex fn vs(v: VIn, i: InstanceIn) -> Varyings { return Varyings(vec4f(v.position + i.offset, 0, 1), i.color); }
@fragment fn fs(in: Varyings) -> @location(0) vec4f { return in.color; }
