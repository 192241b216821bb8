//! `Program::with` runs the stage that it is given, wherever that is from.

use super::gpu::Gpu;
use crate::shaders::choice::{lone, other, scale, tinted};
use crate::shaders::constants::two_stages;

#[test]
fn a_compute_stage_of_another_variant() {
    let gpu = Gpu::plain();
    let (plain, triple) = (scale::Variant { triple: false }, scale::Variant { triple: true });
    for (program, expected) in
        [(scale::PROGRAM.with(triple.compute()), 15), (triple.program().with(plain.compute()), 10)]
    {
        let value = gpu.buffer(&scale::Value { value: 5 });
        gpu.dispatch(&program, |pass| scale::set0::Bindings { value: value.binding() }.create(&gpu.device).set(pass));
        assert_eq!(gpu.read(&value).value, expected);
    }
    assert_eq!(scale::PROGRAM.with(triple.compute()), triple.program());
}

#[test]
fn a_compute_stage_of_another_program() {
    let gpu = Gpu::plain();
    let count = gpu.buffer(&5);
    gpu.dispatch(&scale::PROGRAM.with(other::COMPUTE), |pass| {
        other::set1::Bindings { count: count.binding() }.create(&gpu.device).set(pass);
    });
    assert_eq!(gpu.read(&count), 105);
}

#[test]
fn a_fragment_stage_of_another_variant_brings_its_bindings() {
    let gpu = Gpu::plain();
    let variant = tinted::Variant { tinted: true };
    let tint = gpu.buffer(&[0.0, 0.0, 1.0, 1.0]);
    let group = tinted::tinted::set0::Bindings { tint: tint.binding() }.create(&gpu.device);
    assert_eq!(gpu.draw(&tinted::PROGRAM.with(variant.fragment()), |pass| group.set(pass)), [0, 0, 255]);
    assert_eq!(gpu.draw(&variant.program().with(tinted::FRAGMENT), |pass| group.set(pass)), [255, 0, 0]);
    assert_eq!(tinted::PROGRAM.with(variant.fragment()).with(variant.vertex()), variant.program());
}

#[test]
fn a_fragment_stage_of_another_program_keeps_the_vertex_stage() {
    let gpu = Gpu::plain();
    let paint = gpu.buffer(&lone::Paint { paint: [0.0, 1.0, 1.0, 1.0] });
    let group = lone::set1::Bindings { paint: paint.binding() }.create(&gpu.device);
    for program in [tinted::PROGRAM.with(lone::FRAGMENT), lone::PROGRAM.with(tinted::VERTEX)] {
        assert_eq!(gpu.draw(&program, |pass| group.set(pass)), [0, 255, 255]);
    }
}

#[test]
#[should_panic = "each have a set 0 of their own"]
fn stages_whose_sets_collide_are_refused() {
    two_stages::PROGRAM.with(tinted::Variant { tinted: true }.fragment()).sets();
}
