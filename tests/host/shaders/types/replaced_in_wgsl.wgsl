struct Lamp { color: vec3f, power: f32 }
struct Camera { view_proj: mat4x4f, lamps: array<Lamp, 2>, jitter: vec2f }
struct Draw { vertex_count: u32, instance_count: u32, first_vertex: u32, first_instance: u32 }
@group(0) @binding(0) var<uniform> camera: Camera;
@group(0) @binding(1) var<storage, read_write> draws: array<Draw>;
@compute @workgroup_size(1) fn main() { draws[1].first_vertex = u32(camera.jitter.y); }
