struct Camera {
    view_projection: mat4x4f,
    eye: vec4f,
    time: vec4f,
}

struct MaterialINDEX {
    transform: mat4x4f,
    tint: vec4f,
    light: vec4f,
}

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
}

struct Surface {
    @builtin(position) clip: vec4f,
    @location(0) normal: vec3f,
    @location(1) uv: vec2f,
}

@group(0) @binding(0) var<uniform> camera: Camera;
@group(1) @binding(0) var<uniform> material: MaterialINDEX;
@group(1) @binding(1) var albedo_map: texture_2d<f32>;
@group(1) @binding(2) var albedo_sampler: sampler;

@vertex
fn vs_main(in: Vertex) -> Surface {
    let wave = in.normal * sin(camera.time.x + in.position.x * INDEX.5) * 0.01;
    let world = material.transform * vec4f(in.position + wave, 1.0);
    return Surface(camera.view_projection * world, (material.transform * vec4f(in.normal, 0.0)).xyz, in.uv);
}

@fragment
fn fs_main(in: Surface) -> @location(0) vec4f {
    let albedo = textureSample(albedo_map, albedo_sampler, in.uv) * material.tint;
    let light = max(dot(normalize(in.normal), material.light.xyz), 0.0) + 0.04;
    return vec4f(albedo.rgb * light, albedo.a);
}
