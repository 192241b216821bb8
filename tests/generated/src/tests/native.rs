//! WGSL with imports, and with the resources that only WGSL has.

use std::any::TypeId;

use wgpu::{BindingType, Features, Limits};

use super::support::{dispatch, gpu_for, read, storage};
use crate::shaders::native::{arrays, atomics, rays};
use crate::shaders::video;

#[test]
fn a_struct_from_an_imported_file_is_one_type() {
    assert_eq!(TypeId::of::<arrays::Total>(), TypeId::of::<atomics::Total>());
}

#[test]
fn atomics_on_a_texture() {
    let gpu = gpu_for(&atomics::PROGRAM);
    let total = storage(&gpu, &atomics::Total { sum: 0 });
    let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d::default(),
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::R32Uint,
        usage: wgpu::TextureUsages::STORAGE_BINDING | wgpu::TextureUsages::STORAGE_ATOMIC,
        view_formats: &[],
        texture_binding_view_dimension: None,
    });
    let counts = &texture.create_view(&wgpu::TextureViewDescriptor::default());
    let group = atomics::set0::Bindings { total: total.binding(), counts }.create(&gpu.device);
    dispatch(&gpu, &atomics::PROGRAM.load(&gpu.device), |pass| group.set(pass));
    assert_eq!(read(&gpu, &total).sum, 20);
}

#[test]
fn a_binding_array_is_one_binding() {
    let entries = arrays::set1::LAYOUT.entries.iter().map(|entry| (entry.binding, entry.count.map(u32::from)));
    assert_eq!(entries.collect::<Vec<_>>(), [(0, Some(3)), (1, Some(1))]);
    assert_eq!(arrays::PROGRAM.required_features(), Features::TEXTURE_BINDING_ARRAY);
    assert_eq!(arrays::PROGRAM.required_limits(Limits::default()).max_binding_array_elements_per_shader_stage, 4);
}

/// The software driver has neither.
#[test]
fn acceleration_structures_and_external_textures_have_their_layouts() {
    assert!(matches!(rays::set0::LAYOUT.entries[1].ty, BindingType::AccelerationStructure { .. }));
    assert_eq!(rays::PROGRAM.required_features(), Features::EXPERIMENTAL_RAY_QUERY);
    assert_eq!(rays::PROGRAM.required_limits(Limits::default()).max_acceleration_structures_per_shader_stage, 1);
    assert_eq!(video::set0::LAYOUT.entries[0].ty, BindingType::ExternalTexture);
    assert_eq!(video::PROGRAM.required_features(), Features::EXTERNAL_TEXTURE);
}
