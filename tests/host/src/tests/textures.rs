//! The views that a texture's binding takes.
#![expect(clippy::float_cmp, reason = "the numbers are exact")]

use std::any::TypeId;

use shaderx::host::{BindingKind, SampleType};
use wgpu::TextureFormat;

use super::gpu::Gpu;
use crate::shaders::textures::{
    combined_loaded, combined_sampled, combined_unused, comparison, comparison_commented_out, hlsl_commented_out,
    hlsl_comparison, loaded, unused_multisampled_array,
};

#[test]
fn a_texture_that_is_only_loaded_takes_any_float_or_depth_view() {
    let gpu = Gpu::plain();
    let source_sampler = &gpu.device.create_sampler(&wgpu::SamplerDescriptor::default());
    for format in [TextureFormat::R32Float, TextureFormat::Depth32Float, TextureFormat::R16Float] {
        let (view, results) = (gpu.filled(format, 0.25), [gpu.slice(&[0.0]), gpu.slice(&[0.0])]);
        let group = loaded::set0::Bindings { heights: &view, outs: results[0].binding() }.create(&gpu.device);
        gpu.dispatch(&loaded::PROGRAM, |pass| group.set(pass));
        let bindings = combined_loaded::set0::Bindings { source: &view, source_sampler, outs: results[1].binding() };
        gpu.dispatch(&combined_loaded::PROGRAM, |pass| bindings.create(&gpu.device).set(pass));
        assert_eq!(results.map(|result| gpu.read_slice(&result)[0]), [0.25; 2], "{format:?}");
    }
}

#[test]
fn a_sampled_texture_stays_filterable_and_an_unused_one_joins_either() {
    let kind = combined_sampled::set0::SET.binding("source").unwrap().kind;
    assert!(matches!(kind, BindingKind::Texture { sample: SampleType::Float, .. }));
    let used = [TypeId::of::<combined_loaded::set0::BindGroup>(), TypeId::of::<combined_sampled::set0::BindGroup>()];
    assert_ne!(used[0], used[1]);
    assert!(used.contains(&TypeId::of::<combined_unused::set0::BindGroup>()));
}

#[test]
fn commenting_out_a_comparison_changes_no_layout() {
    // Apart from the folder, so that neither takes the other's layout.
    mod glsl {
        shaderx::include_shader!("shaders/textures/comparison_commented_out");
    }
    mod hlsl {
        shaderx::include_shader!("shaders/textures/hlsl_commented_out");
    }
    assert_eq!(glsl::set0::LAYOUT, comparison::set0::LAYOUT);
    assert_eq!(hlsl::set0::LAYOUT, hlsl_comparison::set0::LAYOUT);
    assert_eq!(TypeId::of::<hlsl_commented_out::set0::BindGroup>(), TypeId::of::<hlsl_comparison::set0::BindGroup>());

    let gpu = Gpu::plain();
    let descriptor = wgpu::SamplerDescriptor { compare: Some(wgpu::CompareFunction::Less), ..Default::default() };
    let (shadow_map, compare) =
        (&gpu.filled(TextureFormat::Depth32Float, 0.25), &gpu.device.create_sampler(&descriptor));
    let result = gpu.slice(&[-1.0]);
    let group = comparison::set0::Bindings { shadow_map, compare, outs: result.binding() }.create(&gpu.device);
    for (program, expected) in
        [(comparison::PROGRAM, 0.0), (glsl::PROGRAM, 1.0), (comparison_commented_out::PROGRAM, 1.0)]
    {
        gpu.dispatch(&program, |pass| group.set(pass));
        assert_eq!(gpu.read_slice(&result), [expected]);
    }
}

#[test]
fn an_unused_multisampled_array_is_left_out() {
    let gpu = Gpu::plain();
    let result = gpu.slice(&[0.0]);
    let group = unused_multisampled_array::set0::Bindings { outs: result.binding() }.create(&gpu.device);
    gpu.dispatch(&unused_multisampled_array::PROGRAM, |pass| group.set(pass));
    assert_eq!(gpu.read_slice(&result), [1.0]);
}
