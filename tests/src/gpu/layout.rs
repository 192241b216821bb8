//! A workload in WebGPU's terms, as the reflection describes it. wgpu and the browser share this.

use shaderx::compiler::model::{Access, Dimension, Resource, ResourceKind, Role, SampleType, SamplerKind, Stage};
use shaderx::layout::Scalar;
use wgpu::TextureUsages;

use super::texture::{Texture, Usage};
use super::workload::ATTRIBUTE_SIZE;
use super::{Content, Workload};

/// One entry of a bind group.
pub struct Binding<'a> {
    /// The resource's index in the reflection, and the element.
    pub key: (usize, usize),
    pub set: u32,
    pub layout: wgpu::BindGroupLayoutEntry,
    pub content: &'a Content,
}

impl Workload<'_> {
    /// Only the stages that the reflection calls active see a resource, so that it is tested too.
    pub(super) fn bindings(&self) -> Vec<Binding<'_>> {
        let mut bindings = Vec::new();
        for (index, resource) in self.interface.resources.iter().enumerate() {
            let mut visibility = wgpu::ShaderStages::NONE;
            for &entry in &resource.active_in {
                let entry = &self.interface.entry_points[entry];
                if self.shaders.iter().any(|shader| shader.entry == entry) {
                    visibility |= stages(entry.stage);
                }
            }
            if visibility.is_empty() {
                continue;
            }
            for (element, (&binding, content)) in resource.wgsl_bindings.iter().zip(&self.contents[index]).enumerate() {
                let ty = binding_type(resource, content);
                let layout = wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
                bindings.push(Binding { key: (index, element), set: resource.set, layout, content });
            }
        }
        bindings
    }

    /// The push constants, unless they are a buffer.
    pub(super) fn immediates(&self) -> Option<&[u8]> {
        let is_immediate =
            |resource: &Resource| resource.role == Role::PushConstants && resource.wgsl_bindings.is_empty();
        self.push_constants().filter(|_| self.interface.resources.iter().any(is_immediate))
    }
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

pub fn view_dimension(dimension: Dimension) -> wgpu::TextureViewDimension {
    match dimension {
        Dimension::D1 | Dimension::Buffer => wgpu::TextureViewDimension::D1,
        Dimension::D2 => wgpu::TextureViewDimension::D2,
        Dimension::D2Array => wgpu::TextureViewDimension::D2Array,
        Dimension::D3 => wgpu::TextureViewDimension::D3,
        Dimension::Cube => wgpu::TextureViewDimension::Cube,
        Dimension::CubeArray => wgpu::TextureViewDimension::CubeArray,
    }
}

pub fn texture_usage(texture: &Texture) -> TextureUsages {
    match texture.usage {
        Usage::Sampled if texture.samples > 1 => TextureUsages::TEXTURE_BINDING | TextureUsages::RENDER_ATTACHMENT,
        Usage::Sampled => TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST,
        Usage::Storage => TextureUsages::STORAGE_BINDING | TextureUsages::COPY_SRC | TextureUsages::COPY_DST,
        Usage::Attachment => TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC,
    }
}

pub fn attribute(location: u32, scalar: Scalar) -> wgpu::VertexAttribute {
    let format = match scalar {
        _ if scalar.is_float() => wgpu::VertexFormat::Float32x4,
        _ if scalar.is_signed() => wgpu::VertexFormat::Sint32x4,
        _ => wgpu::VertexFormat::Uint32x4,
    };
    wgpu::VertexAttribute { format, offset: (location * ATTRIBUTE_SIZE).into(), shader_location: location }
}
