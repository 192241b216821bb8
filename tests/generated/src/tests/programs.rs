//! Modules with several entry points, and variants.

use super::support::{dispatch, draw, gpu_for, read, storage, uniform};
use crate::shaders::modes::{self, Mode, Variant};
use crate::shaders::passes;

#[test]
fn entry_points_that_reuse_a_binding_get_a_layout_each() {
    let gpu = gpu_for(&passes::count::PROGRAM);
    let (counter, level) = (storage(&gpu, &1), storage(&gpu, &8.0));
    dispatch(&gpu, &passes::count::PROGRAM.load(&gpu.device), |pass| {
        passes::count::set0::Bindings { counter: counter.binding() }.create(&gpu.device).set(pass);
    });
    dispatch(&gpu, &passes::halve::PROGRAM.load(&gpu.device), |pass| {
        passes::halve::set0::Bindings { level: level.binding() }.create(&gpu.device).set(pass);
    });
    assert_eq!((read(&gpu, &counter), read(&gpu, &level)), (2, 4.0));
}

#[test]
fn one_of_several_fragment_stages_is_chosen() {
    assert_eq!(passes::render::set0::LAYOUT.entries[0].visibility, wgpu::ShaderStages::VERTEX_FRAGMENT);
    let gpu = gpu_for(&passes::render::PROGRAM);
    let tint = uniform(&gpu, &[1.0, 0.0, 0.0, 1.0]);
    let group = passes::render::set0::Bindings { tint: tint.binding() }.create(&gpu.device);
    let color = |stage| draw(&gpu, &passes::render::PROGRAM.with(stage), |pass| group.set(pass));
    assert_eq!([passes::TINTED, passes::INVERTED].map(color), [[255, 0, 0], [0, 255, 255]]);
}

#[test]
#[should_panic = "choose one with `Program::with`"]
fn none_is_chosen_silently() {
    draw(&gpu_for(&passes::render::PROGRAM), &passes::render::PROGRAM, |_| {});
}

#[test]
fn each_variant_has_its_own_code_and_bindings() {
    let gpu = gpu_for(&modes::PROGRAM);
    for (index, &variant) in Variant::ALL.iter().enumerate() {
        assert_eq!((variant.index(), variant.program().variant as usize), (index, index));
        let value = storage(&gpu, &modes::Value { value: 5 });
        dispatch(&gpu, &variant.program().load(&gpu.device), |pass| {
            if variant.bias {
                let bias = uniform(&gpu, &modes::bias::Bias { bias: 100, ..Default::default() });
                modes::bias::set0::Bindings { value: value.binding(), bias: bias.binding() }
                    .create(&gpu.device)
                    .set(pass);
            } else {
                modes::set0::Bindings { value: value.binding() }.create(&gpu.device).set(pass);
            }
        });
        let expected = if variant.mode == Mode::Add { 8 } else { 15 } + 100 * u32::from(variant.bias);
        assert_eq!(read(&gpu, &value).value, expected, "{variant:?}");
    }
}

#[test]
fn equal_variants_are_stored_once() {
    assert_eq!((Variant::ALL.len(), Variant::default().compute()), (8, modes::COMPUTE));
    let names = std::fs::read_dir(concat!(env!("OUT_DIR"), "/shaderx/rust")).unwrap().map(|file| file.unwrap().path());
    let of_modes = names.filter(|path| path.file_name().unwrap().to_string_lossy().starts_with("modes_"));
    assert_eq!(of_modes.filter(|path| path.extension().unwrap() == "wgsl").count(), 4);
}
