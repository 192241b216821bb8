enable wgpu_ray_query;
#import total

@group(0) @binding(1) var scene: acceleration_structure;

@compute @workgroup_size(1)
fn main() {
    var query: ray_query;
    rayQueryInitialize(&query, scene, RayDesc(0, 0xff, 0.1, 100.0, vec3(0.0), vec3(0.0, 0.0, 1.0)));
    while rayQueryProceed(&query) {}
    total.sum = rayQueryGetCommittedIntersection(&query).primitive_index;
}
