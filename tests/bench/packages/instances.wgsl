struct Instance {
    transform: mat4x4f,
    normal_transform: mat3x3f,
    color: vec3f,
    material: u32,
    uv_offset: vec2f,
}

@group(0) @binding(0) var<storage, read_write> instances: array<Instance>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    instances[id.x].material += 1u;
}
