//! Hand-written structs, checked while they compile. Delete a `_pad` field to see the error.
//!
//! `cargo run -p layout-check` prints the offsets that passed.

use glam::{Mat3A, Vec3, Vec3A};
use shaderx::ShaderLayout;
use shaderx::host::shape::Kind;

mod sky {
    shaderx::include_shader!("shaders/sky.frag");
}

/// Against rules, which need no build script. On Metal, `direction` is a `packed_float3`.
#[derive(ShaderLayout)]
#[repr(C)]
#[layout(std140, std430, wgsl_uniform, metal)]
struct Sun {
    #[layout(packed)]
    direction: Vec3,
    power: f32,
}

/// Against the shader itself, so that a change to `sky.frag` shows up here.
#[derive(ShaderLayout)]
#[repr(C)]
#[layout(matches = sky::Sky)]
struct Sky {
    rotation: Mat3A,
    haze: f32,
    _pad: [f32; 3],
    suns: [Sun; 2],
}

/// Metal's `float3` takes 16 bytes, where every other language fits a scalar into its last four.
#[derive(ShaderLayout)]
#[repr(C)]
#[layout(metal)]
struct Probe {
    position: Vec3A,
    enabled: bool,
    _pad: [u8; 15],
}

fn main() {
    print_layout::<Sun>("Sun");
    print_layout::<Sky>("Sky");
    print_layout::<Probe>("Probe");
}

fn print_layout<T: ShaderLayout>(name: &str) {
    let Kind::Struct(fields) = T::SHAPE.kind else { return };
    let values = fields.iter().filter(|field| field.shape.kind != Kind::Padding);
    let offsets: Vec<_> = values.map(|field| format!("{} at {}", field.name, field.offset)).collect();
    println!("{name}, {} bytes: {}", T::SHAPE.size, offsets.join(", "));
}
