struct Corner { @location(0) position: vec2f, @location(1) shade: f32 }
struct Varyings { @builtin(position) position: vec4f, @location(0) shade: f32 }
@vertex fn vs(corner: Corner) -> Varyings { return Varyings(vec4f(corner.position, 0, 1), corner.shade); }
@fragment fn fs(in: Varyings) -> @location(0) vec4f { return vec4f(in.shade); }
