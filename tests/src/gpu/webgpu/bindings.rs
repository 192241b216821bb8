//! Bind groups and their layouts, as the reflection describes them.

use std::collections::BTreeMap;

use shaderx::compiler::model::{Access, Resource, ResourceKind, Role, SampleType, SamplerKind, Stage};

use super::Gpu;
use super::resources::{Object, view_dimension};
use crate::gpu::{Content, Workload};

pub struct Bindings<'a> {
    pub layout: wgpu::PipelineLayout,
    pub groups: Vec<wgpu::BindGroup>,
    pub immediates: Option<&'a [u8]>,
    entries: Vec<Entry>,
}

struct Entry {
    /// The resource's index in the reflection, and the element.
    key: (usize, usize),
    set: u32,
    layout: wgpu::BindGroupLayoutEntry,
    object: Object,
}

impl<'a> Bindings<'a> {
    pub fn new(gpu: &Gpu, workload: &'a Workload) -> Self {
        let resources = &workload.interface.resources;
        let entries: Vec<_> = (0..resources.len()).flat_map(|index| entries(gpu, workload, index)).collect();
        let sets = entries.iter().map(|entry| entry.set + 1).max().unwrap_or(0);
        let (layouts, groups): (Vec<_>, Vec<_>) = (0..sets).map(|set| group(gpu, &entries, set)).unzip();
        let is_immediate =
            |resource: &Resource| resource.role == Role::PushConstants && resource.wgsl_bindings.is_empty();
        let immediates = workload.push_constants().filter(|_| resources.iter().any(is_immediate));
        let layout = gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts: &layouts.iter().map(Some).collect::<Vec<_>>(),
            immediate_size: immediates.map_or(0, |bytes| bytes.len() as u32),
        });
        Self { layout, groups, immediates, entries }
    }

    pub fn read(&self, gpu: &Gpu, workload: &Workload) -> BTreeMap<(usize, usize), Vec<u8>> {
        let writable = self.entries.iter().filter(|entry| workload.is_writable(entry.key.0));
        writable.map(|entry| (entry.key, gpu.read(&entry.object))).collect()
    }
}

/// Only the stages that the reflection calls active see a resource, so that it is tested too.
fn entries(gpu: &Gpu, workload: &Workload, index: usize) -> Vec<Entry> {
    let resource = &workload.interface.resources[index];
    let active = resource.active_in.iter().map(|&entry| &workload.interface.entry_points[entry]);
    let running = active.filter(|&entry| workload.shaders.iter().any(|shader| shader.entry == entry));
    let visibility = running.fold(wgpu::ShaderStages::NONE, |all, entry| all | stages(entry.stage));
    let elements = resource.wgsl_bindings.iter().zip(&workload.contents[index]).enumerate();
    let entry = |(element, (&binding, content))| Entry {
        key: (index, element),
        set: resource.set,
        layout: wgpu::BindGroupLayoutEntry { binding, visibility, ty: binding_type(resource, content), count: None },
        object: gpu.create(content),
    };
    elements.filter(|_| !visibility.is_empty()).map(entry).collect()
}

fn group(gpu: &Gpu, entries: &[Entry], set: u32) -> (wgpu::BindGroupLayout, wgpu::BindGroup) {
    let (layouts, entries): (Vec<_>, Vec<_>) = entries
        .iter()
        .filter(|entry| entry.set == set)
        .map(|Entry { layout, object, .. }| {
            (*layout, wgpu::BindGroupEntry { binding: layout.binding, resource: object.as_binding() })
        })
        .unzip();
    let layout =
        gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &layouts });
    let group =
        gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout: &layout, entries: &entries });
    (layout, group)
}

fn stages(stage: Stage) -> wgpu::ShaderStages {
    match stage {
        Stage::Vertex => wgpu::ShaderStages::VERTEX,
        Stage::Fragment => wgpu::ShaderStages::FRAGMENT,
        Stage::Compute => wgpu::ShaderStages::COMPUTE,
        other => panic!("the runner has no {} stage", other.name()),
    }
}

fn binding_type(resource: &Resource, content: &Content) -> wgpu::BindingType {
    match (&resource.kind, content) {
        (&ResourceKind::Buffer { storage, min_size, .. }, _) => wgpu::BindingType::Buffer {
            ty: storage.map_or(wgpu::BufferBindingType::Uniform, |access| wgpu::BufferBindingType::Storage {
                read_only: access == Access::Read,
            }),
            has_dynamic_offset: false,
            min_binding_size: wgpu::BufferSize::new(min_size.into()),
        },
        (&ResourceKind::Texture { dimension, sample, multisampled }, _) => wgpu::BindingType::Texture {
            sample_type: match sample {
                SampleType::Float => wgpu::TextureSampleType::Float { filterable: true },
                SampleType::UnfilterableFloat => wgpu::TextureSampleType::Float { filterable: false },
                SampleType::Depth => wgpu::TextureSampleType::Depth,
                SampleType::Sint => wgpu::TextureSampleType::Sint,
                SampleType::Uint => wgpu::TextureSampleType::Uint,
            },
            view_dimension: view_dimension(dimension),
            multisampled,
        },
        (&ResourceKind::StorageTexture { dimension, access, .. }, Content::Texture(texture)) => {
            wgpu::BindingType::StorageTexture {
                access: match access {
                    Access::Read => wgpu::StorageTextureAccess::ReadOnly,
                    Access::Write => wgpu::StorageTextureAccess::WriteOnly,
                    Access::ReadWrite => wgpu::StorageTextureAccess::ReadWrite,
                },
                format: texture.format.wgpu,
                view_dimension: view_dimension(dimension),
            }
        }
        (ResourceKind::Sampler(kind), _) => wgpu::BindingType::Sampler(match kind {
            SamplerKind::Filtering => wgpu::SamplerBindingType::Filtering,
            SamplerKind::NonFiltering => wgpu::SamplerBindingType::NonFiltering,
            SamplerKind::Comparison => wgpu::SamplerBindingType::Comparison,
        }),
        (ResourceKind::StorageTexture { .. }, _) => panic!("`{}` must be given a texture", resource.name),
        _ => panic!("WebGPU cannot bind `{}`", resource.name),
    }
}
