//! Programs whose stages do not all fit, or that leave numbers to the linker.

use example_support::depth_test;
use shaderx::host::{Program, Stages};
use wgpu::ShaderStages;

use super::support::{dispatch, draw, gpu_for, read, storage, uniform};
use crate::shaders::link::{
    baked, fogged, scene, shared_binding, slots_with_length, slots_without_length, static_use, two_immediates,
    unnumbered,
};

/// wgpu panics if the pipeline is not valid.
fn create_pipeline(program: &Program, targets: &[Option<wgpu::ColorTargetState>]) {
    let gpu = gpu_for(program);
    _ = gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        depth_stencil: Some(depth_test()),
        ..program.load(&gpu.device).render_pipeline(targets)
    });
}

fn one_target() -> [Option<wgpu::ColorTargetState>; 1] {
    [Some(example_support::COLOR_FORMAT.into())]
}

#[test]
fn the_pairs_that_fit_are_chosen_in_either_order() {
    const SKY: Program = scene::PROGRAM.with(scene::FS_SKY).with(scene::VS_SKY);
    let gpu = gpu_for(&scene::PROGRAM);
    assert_eq!(draw(&gpu, &SKY, |_| {}), [0, 0, 255]);
    let solid = |stage| draw(&gpu, &scene::PROGRAM.with(scene::VS_SOLID).with(stage), |_| {});
    assert_eq!([scene::FS_RED, scene::FS_GREEN].map(solid), [[255, 0, 0], [0, 255, 0]]);
}

#[test]
fn a_vertex_stage_that_fits_no_fragment_stage_draws_depth_alone() {
    assert_eq!(baked::PROGRAM.with(baked::BAKE).fragment, None);
    create_pipeline(&baked::PROGRAM.with(baked::BAKE), &[]);
    assert_eq!(draw(&gpu_for(&baked::PROGRAM), &baked::PROGRAM.with(baked::LIT), |_| {}), [255, 255, 0]);
}

#[test]
fn variants_offer_the_pairs_that_fit_in_all_of_them() {
    let gpu = gpu_for(&fogged::PROGRAM);
    let [clear, foggy] = [false, true].map(|fog| fogged::Variant { fog });
    assert_eq!(draw(&gpu, &clear.program().with(clear.full()).with(clear.fragment()), |_| {}), [255, 0, 0]);
    assert_eq!(clear.program().with(fogged::PLAIN).fragment, None);

    let fog = uniform(&gpu, &fogged::fog::Fog { haze: [0.0, 0.0, 1.0, 0.0] });
    let group = fogged::fog::set0::Bindings { fog: fog.binding() }.create(&gpu.device);
    assert_eq!(draw(&gpu, &foggy.program().with(fogged::FULL), |pass| group.set(pass)), [255, 0, 255]);
}

#[test]
fn two_wgsl_variables_at_one_binding_get_a_pipeline_each() {
    use shared_binding::{vs_from_storage, vs_from_uniform};
    let gpu = gpu_for(&vs_from_storage::PROGRAM);
    let big = storage(&gpu, &[0.0_f32, 1.0, 0.0, 1.0]);
    let group = vs_from_storage::set0::Bindings { big: (&*big).into() }.create(&gpu.device);
    assert_eq!(draw(&gpu, &vs_from_storage::PROGRAM, |pass| group.set(pass)), [0, 255, 0]);
    let small = uniform(&gpu, &[[0.0, 0.0, 1.0, 1.0]; 4]);
    let group = vs_from_uniform::set0::Bindings { small: small.binding() }.create(&gpu.device);
    assert_eq!(draw(&gpu, &vs_from_uniform::PROGRAM, |pass| group.set(pass)), [0, 0, 255]);
}

#[test]
fn a_wgsl_use_that_leaves_no_code_is_visible() {
    assert_eq!(static_use::set0::LAYOUT.entries[0].visibility, ShaderStages::VERTEX_FRAGMENT);
    create_pipeline(&static_use::PROGRAM, &one_target());
}

#[test]
fn unnumbered_textures_of_two_files_are_two_bindings() {
    use unnumbered::metal::{ALBEDO_TEXTURE, HEIGHTS_TEXTURE};
    let visibility: Vec<_> = unnumbered::set0::SET.bindings.iter().map(|binding| binding.visibility).collect();
    let declaring = [Stages::VERTEX, Stages::VERTEX_FRAGMENT, Stages::FRAGMENT];
    assert_eq!(visibility, declaring.map(|stages| stages.or_reloaded(Stages::VERTEX_FRAGMENT)));
    assert_eq!([HEIGHTS_TEXTURE, ALBEDO_TEXTURE], [0, 1]);
    create_pipeline(&unnumbered::PROGRAM, &one_target());
}

#[test]
fn a_length_moves_no_metal_slot_and_changes_no_type() {
    use {slots_with_length as with, slots_without_length as without};
    assert_eq!([with::metal::BUFFER_SIZES_BUFFER, with::metal::VERTEX_BUFFER], [1, 2]);
    assert_eq!([without::metal::BUFFER_SIZES_BUFFER, without::metal::VERTEX_BUFFER], [1, 2]);
    assert_eq!(with::BufferSizes { b: 16 }, without::BufferSizes { b: 16 });
}

#[test]
fn two_blocks_of_immediates_get_a_pipeline_each() {
    use two_immediates::{Step, add, scale};
    let gpu = gpu_for(&scale::PROGRAM);
    let total = storage(&gpu, &1);
    let group = add::set0::Bindings { total: total.binding() }.create(&gpu.device);
    dispatch(&gpu, &add::PROGRAM.load(&gpu.device), |pass| {
        group.set(pass);
        add::set_push_constants(pass, &Step { by: 4 });
    });
    dispatch(&gpu, &scale::PROGRAM.load(&gpu.device), |pass| {
        group.set(pass);
        scale::set_push_constants(pass, &[2, 3]);
    });
    assert_eq!(read(&gpu, &total), 30);
}
