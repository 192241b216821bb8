//! A descriptor set's layout in wgpu's types.

use core::num::NonZeroU32;

use super::wgpu::{self, BindGroupLayoutEntry, BindingType, BufferBindingType, ShaderStages, StorageTextureAccess};
use crate::host::{Access, Binding, BindingKind, Dimension, SampleType, SamplerKind, Set};

/// The layout of one descriptor set: `LAYOUT` in a generated `setN` module.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GroupLayout {
    /// The number of the set.
    pub set: u32,
    /// Its bindings, in the order of the fields of `Bindings`.
    pub entries: &'static [BindGroupLayoutEntry],
}

impl GroupLayout {
    /// Creates the layout. wgpu treats equal layouts as one, so there is no need to keep it.
    pub fn create(&self, device: &wgpu::Device) -> wgpu::BindGroupLayout {
        create(device, self.entries)
    }
}

impl Set {
    /// Creates its bind group layout.
    pub fn create_layout(&self, device: &wgpu::Device) -> wgpu::BindGroupLayout {
        create(device, &self.bindings.iter().map(Binding::layout_entry).collect::<Vec<_>>())
    }

    /// The entries of a [`GroupLayout`]. `N` is the number of bindings.
    #[doc(hidden)]
    pub const fn layout_entries<const N: usize>(&self) -> [BindGroupLayoutEntry; N] {
        let mut entries = [self.bindings[0].layout_entry(); N];
        let mut index = 1;
        while index < N {
            entries[index] = self.bindings[index].layout_entry();
            index += 1;
        }
        entries
    }
}

fn create(device: &wgpu::Device, entries: &[BindGroupLayoutEntry]) -> wgpu::BindGroupLayout {
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries })
}

impl Binding {
    /// The same in wgpu's type.
    pub const fn layout_entry(&self) -> BindGroupLayoutEntry {
        BindGroupLayoutEntry {
            binding: self.number,
            visibility: SHADER_STAGES[self.visibility.bits() as usize],
            ty: binding_type(self.kind),
            count: match self.array_len {
                Some(len) => NonZeroU32::new(len),
                None => None,
            },
        }
    }
}

/// By [`Stages::bits`](crate::host::Stages::bits). rustc evaluates a table once, but a function again for each binding.
const SHADER_STAGES: &[ShaderStages; 8] = &{
    use wgpu::ShaderStages as S;
    [
        S::NONE,
        S::VERTEX,
        S::FRAGMENT,
        S::VERTEX_FRAGMENT,
        S::COMPUTE,
        S::COMPUTE.union(S::VERTEX),
        S::COMPUTE.union(S::FRAGMENT),
        S::COMPUTE.union(S::VERTEX_FRAGMENT),
    ]
};

const fn binding_type(kind: BindingKind) -> BindingType {
    match kind {
        BindingKind::UniformBuffer { min_size, dynamic_offset } => {
            buffer(BufferBindingType::Uniform, min_size, dynamic_offset)
        }
        BindingKind::StorageBuffer { min_size, dynamic_offset, read_only, .. } => {
            buffer(BufferBindingType::Storage { read_only }, min_size, dynamic_offset)
        }
        BindingKind::Texture { dimension, sample, multisampled } => {
            let sample_type = match sample {
                SampleType::Float => wgpu::TextureSampleType::Float { filterable: true },
                SampleType::UnfilterableFloat => wgpu::TextureSampleType::Float { filterable: false },
                SampleType::Depth => wgpu::TextureSampleType::Depth,
                SampleType::Sint => wgpu::TextureSampleType::Sint,
                SampleType::Uint => wgpu::TextureSampleType::Uint,
            };
            BindingType::Texture { sample_type, view_dimension: view(dimension), multisampled }
        }
        BindingKind::StorageTexture { dimension, format, access } => {
            let access = match access {
                Access::Read => StorageTextureAccess::ReadOnly,
                Access::Write => StorageTextureAccess::WriteOnly,
                Access::ReadWrite => StorageTextureAccess::ReadWrite,
            };
            BindingType::StorageTexture { access, format: format.to_wgpu(), view_dimension: view(dimension) }
        }
        BindingKind::AtomicTexture { dimension, format } => BindingType::StorageTexture {
            access: StorageTextureAccess::Atomic,
            format: format.to_wgpu(),
            view_dimension: view(dimension),
        },
        BindingKind::Sampler(kind) => BindingType::Sampler(match kind {
            SamplerKind::Filtering => wgpu::SamplerBindingType::Filtering,
            SamplerKind::NonFiltering => wgpu::SamplerBindingType::NonFiltering,
            SamplerKind::Comparison => wgpu::SamplerBindingType::Comparison,
        }),
        BindingKind::ExternalTexture => BindingType::ExternalTexture,
        BindingKind::AccelerationStructure => BindingType::AccelerationStructure { vertex_return: false },
    }
}

const fn buffer(ty: BufferBindingType, min_size: u64, has_dynamic_offset: bool) -> BindingType {
    BindingType::Buffer { ty, has_dynamic_offset, min_binding_size: wgpu::BufferSize::new(min_size) }
}

const fn view(dimension: Dimension) -> wgpu::TextureViewDimension {
    match dimension {
        Dimension::D1 => wgpu::TextureViewDimension::D1,
        Dimension::D2 => wgpu::TextureViewDimension::D2,
        Dimension::D2Array => wgpu::TextureViewDimension::D2Array,
        Dimension::D3 => wgpu::TextureViewDimension::D3,
        Dimension::Cube => wgpu::TextureViewDimension::Cube,
        Dimension::CubeArray => wgpu::TextureViewDimension::CubeArray,
        Dimension::Buffer => panic!("WebGPU has no texel buffers, so no layout lists one"),
    }
}
