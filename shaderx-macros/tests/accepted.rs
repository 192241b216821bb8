//! Structs that the derive must accept. That this compiles is most of the test.

use glam::{Mat2, Mat3, Mat3A, Mat4, UVec2, Vec3, Vec3A};
use shaderx::ShaderLayout;
use shaderx::host::shape::check_rule;
use shaderx::host::{F16, PaddedArray};
use shaderx::layout::Rule;

#[derive(ShaderLayout)]
#[repr(C)]
#[layout(std140, std430, scalar, wgsl_uniform, wgsl_storage, metal)]
struct Light {
    #[layout(packed)]
    direction: Vec3,
    power: f32,
}

#[derive(ShaderLayout)]
#[repr(C)]
#[layout(std140, wgsl_uniform)]
struct Scene {
    view: Mat4,
    normal: Mat3A,
    size: UVec2,
    #[layout(padding)]
    reserved: u64,
    lights: [Light; 3],
    weights: PaddedArray<f32, 2, 16, [u32; 8]>,
    eye: Vec3A,
}

#[derive(ShaderLayout)]
#[repr(C)]
#[layout(matches = Scene)]
struct PlainScene {
    view: [f32; 16],
    normal: [[f32; 4]; 3],
    renamed: [u32; 2],
    _pad: [u8; 8],
    lights: [Light; 3],
    weights: PaddedArray<f32, 2, 16, [u32; 8]>,
    eye: [f32; 3],
    _tail: f32,
}

#[derive(ShaderLayout)]
#[repr(C)]
#[layout(std430, wgsl_storage, metal)]
struct ShortArray(f32, #[layout(array)] [f32; 3], Mat2);

#[derive(ShaderLayout)]
#[repr(C)]
#[layout(scalar)]
struct Tight {
    halves: [F16; 2],
    rotation: Mat3,
    r#type: [f32; 3],
}

#[derive(ShaderLayout)]
#[repr(C)]
#[layout(wgsl_uniform)]
struct Lone {
    time: f32,
}

#[test]
fn the_same_structs_fail_other_rules() {
    let message = |shape, rule| check_rule("It", shape, rule).unwrap_err().message().to_owned();
    assert!(
        message(Tight::SHAPE, Rule::Std430)
            .starts_with("`It.rotation` is at offset 4, but std430 puts it at offset 16")
    );
    assert!(message(ShortArray::SHAPE, Rule::Std140).starts_with("`It.1` is at offset 4"));
    assert!(message(PlainScene::SHAPE, Rule::Std140).starts_with("`It.view[1]` is at offset 4"));
    assert!(message(Lone::SHAPE, Rule::Std140).starts_with("`It` has size 4, but std140 gives it size 16"));
}
