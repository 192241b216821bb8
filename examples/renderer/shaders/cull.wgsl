// Lists the objects of a batch that the camera can see, and counts them in the arguments of its draw.
struct Camera { clip_from_world: mat4x4f, planes: array<vec4f, 6> }
struct Sun { clip_from_world: mat4x4f, direction: vec3f }
struct Object { world_from_local: mat4x4f, color: vec3f, radius: f32 }
struct Draw { vertex_count: u32, instance_count: atomic<u32>, first_vertex: u32, first_instance: u32 }

@group(0) @binding(0) var<uniform> camera: Camera;
@group(0) @binding(1) var<uniform> sun: Sun;

@group(1) @binding(0) var<storage> objects: array<Object>;
@group(1) @binding(1) var<storage, read_write> visible: array<u32>;
@group(1) @binding(2) var<storage, read_write> draw: Draw;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= arrayLength(&objects) {
        return;
    }
    let object = objects[id.x];
    for (var side = 0; side < 6; side++) {
        if dot(camera.planes[side], object.world_from_local[3]) < -object.radius {
            return;
        }
    }
    visible[atomicAdd(&draw.instance_count, 1)] = id.x;
}
