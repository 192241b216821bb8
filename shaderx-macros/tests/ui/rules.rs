use shaderx::ShaderLayout;

#[derive(ShaderLayout)]
#[repr(C)]
#[layout(std140)]
struct Misplaced {
    power: f32,
    direction: glam::Vec3,
    follows_from_the_first: f32,
}

#[derive(ShaderLayout)]
#[repr(C)]
#[layout(std430)]
struct TooWide {
    direction: glam::Vec3A,
    power: f32,
}

#[derive(ShaderLayout)]
#[repr(C)]
#[layout(std430, std140)]
struct Stride {
    color: [f32; 4],
    weights: [f32; 8],
}

#[derive(ShaderLayout)]
#[repr(C)]
#[layout(wgsl_storage)]
struct Columns {
    rotation: glam::Mat3,
}

#[derive(ShaderLayout)]
#[repr(C)]
#[layout(nested)]
struct Light {
    power: f32,
    direction: [f32; 2],
}

#[derive(ShaderLayout)]
#[repr(C)]
#[layout(std430)]
struct Nested {
    ambient: [f32; 4],
    lights: [Light; 2],
}

#[derive(ShaderLayout)]
#[repr(C)]
#[layout(metal)]
struct Unpacked {
    direction: [f32; 3],
    power: f32,
}

#[derive(ShaderLayout)]
#[repr(C)]
#[layout(scalar)]
struct Flag(u32, bool);

#[derive(ShaderLayout)]
#[repr(C)]
#[layout(wgsl_uniform)]
struct Short {
    direction: [f32; 3],
}

fn main() {}
