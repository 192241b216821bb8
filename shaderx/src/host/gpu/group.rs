//! Bind group layouts as constants, and bind groups made from them.

use alloc::vec::Vec;

use wgpu::{BindGroupLayoutEntry, BindingResource, BindingType, ShaderStages, TextureViewDimension};

use super::BufferBinding;
use crate::host::Stages;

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
        device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: self.entries })
    }

    /// Creates a bind group from the fields of `Bindings`.
    #[doc(hidden)]
    pub fn bind(&self, device: &wgpu::Device, label: &str, fields: &[&dyn Bind]) -> wgpu::BindGroup {
        let mut resources = Vec::with_capacity(self.entries.len());
        for field in fields {
            field.append_to(&mut resources);
        }
        let entries: Vec<_> =
            self.entries.iter().zip(resources).map(|(entry, resource)| bound(entry, resource)).collect();
        let layout = &self.create(device);
        device.create_bind_group(&wgpu::BindGroupDescriptor { label: Some(label), layout, entries: &entries })
    }
}

fn bound<'a>(entry: &BindGroupLayoutEntry, mut resource: BindingResource<'a>) -> wgpu::BindGroupEntry<'a> {
    // A binding that reached to the buffer's end would leave no room for a dynamic offset.
    if let BindingType::Buffer { has_dynamic_offset: true, min_binding_size, .. } = entry.ty
        && let BindingResource::Buffer(binding) = &mut resource
    {
        binding.size = binding.size.or(min_binding_size);
    }
    wgpu::BindGroupEntry { binding: entry.binding, resource }
}

/// A field of `Bindings`.
#[doc(hidden)]
pub trait Bind {
    /// Adds one resource for each binding that the field fills.
    fn append_to<'a>(&'a self, resources: &mut Vec<BindingResource<'a>>);
}

impl<T: ?Sized> Bind for BufferBinding<'_, T> {
    fn append_to<'a>(&'a self, resources: &mut Vec<BindingResource<'a>>) {
        resources.push(BindingResource::Buffer(self.0.clone()));
    }
}

impl Bind for &wgpu::TextureView {
    fn append_to<'a>(&'a self, resources: &mut Vec<BindingResource<'a>>) {
        resources.push(BindingResource::TextureView(self));
    }
}

impl Bind for &wgpu::Sampler {
    fn append_to<'a>(&'a self, resources: &mut Vec<BindingResource<'a>>) {
        resources.push(BindingResource::Sampler(self));
    }
}

impl Bind for &wgpu::ExternalTexture {
    fn append_to<'a>(&'a self, resources: &mut Vec<BindingResource<'a>>) {
        resources.push(BindingResource::ExternalTexture(self));
    }
}

impl Bind for &wgpu::Tlas {
    fn append_to<'a>(&'a self, resources: &mut Vec<BindingResource<'a>>) {
        resources.push(BindingResource::AccelerationStructure(self));
    }
}

// A reference to an array is a `binding_array`, which fills one binding. An array itself fills one for each element.
impl<const N: usize> Bind for &[wgpu::BufferBinding<'_>; N] {
    fn append_to<'a>(&'a self, resources: &mut Vec<BindingResource<'a>>) {
        resources.push(BindingResource::BufferArray(*self));
    }
}

impl<const N: usize> Bind for &[&wgpu::TextureView; N] {
    fn append_to<'a>(&'a self, resources: &mut Vec<BindingResource<'a>>) {
        resources.push(BindingResource::TextureViewArray(*self));
    }
}

impl<const N: usize> Bind for &[&wgpu::Sampler; N] {
    fn append_to<'a>(&'a self, resources: &mut Vec<BindingResource<'a>>) {
        resources.push(BindingResource::SamplerArray(*self));
    }
}

impl<T: Bind, const N: usize> Bind for [T; N] {
    fn append_to<'a>(&'a self, resources: &mut Vec<BindingResource<'a>>) {
        for element in self {
            element.append_to(resources);
        }
    }
}

const fn entry(binding: u32, stages: Stages, ty: BindingType) -> BindGroupLayoutEntry {
    const fn flag(present: bool, stage: ShaderStages) -> ShaderStages {
        if present { stage } else { ShaderStages::NONE }
    }
    let visibility = flag(stages.contains(Stages::VERTEX), ShaderStages::VERTEX)
        .union(flag(stages.contains(Stages::FRAGMENT), ShaderStages::FRAGMENT))
        .union(flag(stages.contains(Stages::COMPUTE), ShaderStages::COMPUTE));
    BindGroupLayoutEntry { binding, visibility, ty, count: None }
}

/// The layout entry of a uniform or storage buffer.
pub const fn buffer_entry(
    binding: u32,
    stages: Stages,
    ty: wgpu::BufferBindingType,
    min_size: u64,
    has_dynamic_offset: bool,
) -> BindGroupLayoutEntry {
    let min_binding_size = wgpu::BufferSize::new(min_size);
    entry(binding, stages, BindingType::Buffer { ty, has_dynamic_offset, min_binding_size })
}

/// The layout entry of a sampled texture.
pub const fn texture_entry(
    binding: u32,
    stages: Stages,
    view_dimension: TextureViewDimension,
    sample_type: wgpu::TextureSampleType,
    multisampled: bool,
) -> BindGroupLayoutEntry {
    entry(binding, stages, BindingType::Texture { sample_type, view_dimension, multisampled })
}

/// The layout entry of a storage texture.
pub const fn storage_texture_entry(
    binding: u32,
    stages: Stages,
    view_dimension: TextureViewDimension,
    format: wgpu::TextureFormat,
    access: wgpu::StorageTextureAccess,
) -> BindGroupLayoutEntry {
    entry(binding, stages, BindingType::StorageTexture { access, format, view_dimension })
}

/// The layout entry of a sampler.
pub const fn sampler_entry(binding: u32, stages: Stages, ty: wgpu::SamplerBindingType) -> BindGroupLayoutEntry {
    entry(binding, stages, BindingType::Sampler(ty))
}

/// The layout entry of a `texture_external`.
pub const fn external_texture_entry(binding: u32, stages: Stages) -> BindGroupLayoutEntry {
    entry(binding, stages, BindingType::ExternalTexture)
}

/// The layout entry of an acceleration structure.
pub const fn acceleration_structure_entry(binding: u32, stages: Stages) -> BindGroupLayoutEntry {
    entry(binding, stages, BindingType::AccelerationStructure { vertex_return: false })
}

/// The layout entry of a `binding_array`, from that of one element.
pub const fn array_entry(element: BindGroupLayoutEntry, len: u32) -> BindGroupLayoutEntry {
    BindGroupLayoutEntry { count: core::num::NonZeroU32::new(len), ..element }
}

/// Defines `BindGroup` beside a generated `LAYOUT` and `Bindings`.
#[doc(hidden)]
#[macro_export]
macro_rules! __bind_group {
    (fields: [$($field:ident),*] $(, dynamic_offsets: $count:literal)?) => {
        /// A bind group for this set. It fits every pipeline whose module names this type.
        #[derive(Clone, Debug)]
        pub struct BindGroup(pub $crate::host::gpu::wgpu::BindGroup);

        impl Bindings<'_> {
            /// Creates the bind group.
            #[must_use]
            pub fn create(&self, device: &$crate::host::gpu::wgpu::Device) -> BindGroup {
                BindGroup(LAYOUT.bind(device, ::core::module_path!(), &[$(&self.$field),*]))
            }
        }

        impl BindGroup {
            $crate::__bind_group!(@set $($count)?);
        }
    };
    (@set) => {
        /// Binds it at its set's number.
        pub fn set(&self, pass: &mut dyn $crate::host::gpu::Pass) {
            pass.set_bind_group(LAYOUT.set, &self.0, &[]);
        }
    };
    (@set $count:literal) => {
        /// Binds it at its set's number, with the dynamic offsets in the order of their bindings.
        pub fn set(&self, pass: &mut dyn $crate::host::gpu::Pass, offsets: [u32; $count]) {
            pass.set_bind_group(LAYOUT.set, &self.0, &offsets);
        }
    };
}
