//! What a program says that it needs is enough, and its layout is there as plain constants.

use shaderx::host::{BindingKind, Program, Stages};

use super::gpu::Gpu;
use crate::shaders::constants::two_stages;
use crate::shaders::limits::{big, far, several, workgroup_memory};
use crate::shaders::textures::read_write;

/// wgpu panics if the pipeline is not valid.
fn create_compute_pipeline(asking: &Program, chosen: &Program) {
    chosen.load(&Gpu::only_for(asking).device).create_compute_pipeline();
}

#[test]
fn workgroup_memory() {
    assert_eq!(
        workgroup_memory::PROGRAM.required_limits(wgpu::Limits::default()).max_compute_workgroup_storage_size,
        32768
    );
    create_compute_pipeline(&workgroup_memory::PROGRAM, &workgroup_memory::PROGRAM);
}

#[test]
fn the_limits_cover_entry_points_that_are_not_chosen_yet() {
    let limits = several::PROGRAM.required_limits(wgpu::Limits::downlevel_defaults());
    assert_eq!([limits.max_compute_workgroup_storage_size, limits.max_compute_invocations_per_workgroup], [20032, 512]);
    assert_eq!(limits.max_uniform_buffer_binding_size, 32768);
    create_compute_pipeline(&several::PROGRAM, &several::PROGRAM.with(several::LARGE));
}

#[test]
fn varyings_at_high_locations() {
    assert_eq!(far::PROGRAM.required_limits(wgpu::Limits::default()).max_inter_stage_shader_variables, 21);
    assert_eq!(Gpu::only_for(&far::PROGRAM).draw(&far::PROGRAM, |_| {}), [0; 3]);
}

#[test]
fn binding_sizes() {
    let small = wgpu::Limits { max_storage_buffer_binding_size: 1024, max_buffer_size: 1024, ..Default::default() };
    let limits = big::PROGRAM.required_limits(small);
    assert_eq!([limits.max_storage_buffer_binding_size, limits.max_buffer_size], [size_of::<big::Grid>() as u64; 2]);
}

#[test]
fn features_have_their_names_in_wgpu_and_in_webgpu() {
    assert_eq!(read_write::PROGRAM.required_features(), wgpu::Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES);
    assert!(read_write::PROGRAM.layout.needs.features.contains(&"texture-formats-tier2"));
    create_compute_pipeline(&read_write::PROGRAM, &read_write::PROGRAM);
}

#[test]
fn a_binding_is_a_constant_that_every_stage_of_its_file_sees() {
    const FRAME: &shaderx::host::Binding = two_stages::set0::SET.binding("frame").unwrap();
    assert_eq!(two_stages::PROGRAM.layout.sets, [two_stages::set0::SET]);
    assert_eq!((FRAME.number, FRAME.visibility), (0, Stages::VERTEX_FRAGMENT));
    assert_eq!(FRAME.kind, BindingKind::UniformBuffer { min_size: 80, dynamic_offset: false });
}
