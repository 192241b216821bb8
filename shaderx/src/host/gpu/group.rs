//! Bind groups, from the fields of a generated `Bindings`.

use super::BufferBinding;
use super::wgpu::{self, BindingResource};
use crate::host::{Binding, BindingKind, Set};

/// The entries of a bind group so far. They are filled in the order of the set's bindings.
#[doc(hidden)]
pub struct Entries<'a> {
    set: Set,
    filled: Vec<wgpu::BindGroupEntry<'a>>,
}

impl<'a> Entries<'a> {
    pub(super) fn new(set: Set, fields: &[&'a dyn Bind]) -> Self {
        let mut entries = Self { set, filled: Vec::with_capacity(set.bindings.len()) };
        for field in fields {
            field.append_to(&mut entries);
        }
        entries
    }

    pub(super) fn create(&self, device: &wgpu::Device, label: &str) -> wgpu::BindGroup {
        let layout = &self.set.create_layout(device);
        device.create_bind_group(&wgpu::BindGroupDescriptor { label: Some(label), layout, entries: &self.filled })
    }

    fn next_binding(&self) -> &'static Binding {
        &self.set.bindings[self.filled.len()]
    }

    pub(super) fn push(&mut self, mut resource: BindingResource<'a>) {
        let binding = self.next_binding();
        // A binding that reached to the buffer's end would leave no room for a dynamic offset.
        if binding.has_dynamic_offset()
            && let BindingResource::Buffer(range) = &mut resource
        {
            range.size = range.size.or(binding.min_size().and_then(wgpu::BufferSize::new));
        }
        self.filled.push(wgpu::BindGroupEntry { binding: binding.number, resource });
    }
}

/// The bind group of a generated `Bindings`.
#[doc(hidden)]
pub fn create_group(device: &wgpu::Device, label: &str, set: Set, fields: &[&dyn Bind]) -> wgpu::BindGroup {
    Entries::new(set, fields).create(device, label)
}

/// A field of `Bindings`.
#[doc(hidden)]
pub trait Bind {
    /// Adds one resource for each binding that the field fills.
    fn append_to<'a>(&'a self, entries: &mut Entries<'a>);
}

impl<T: ?Sized> Bind for BufferBinding<'_, T> {
    fn append_to<'a>(&'a self, entries: &mut Entries<'a>) {
        let Binding { name, kind, .. } = entries.next_binding();
        if matches!(kind, BindingKind::StorageBuffer { is_measured: true, .. })
            && let Some(count) = self.count.filter(|count| count.with_padding != count.elements)
        {
            panic!(
                "the shader asks for the length of `{name}`, and would see {seen} elements where the buffer has {}, \
                 because WebGPU cannot bind a buffer of that size: give it {seen}, or pass the count in a member",
                count.elements,
                seen = count.with_padding,
            );
        }
        entries.push(BindingResource::Buffer(self.range.clone()));
    }
}

impl Bind for &wgpu::TextureView {
    fn append_to<'a>(&'a self, entries: &mut Entries<'a>) {
        entries.push(BindingResource::TextureView(self));
    }
}

impl Bind for &wgpu::Sampler {
    fn append_to<'a>(&'a self, entries: &mut Entries<'a>) {
        entries.push(BindingResource::Sampler(self));
    }
}

impl Bind for &wgpu::ExternalTexture {
    fn append_to<'a>(&'a self, entries: &mut Entries<'a>) {
        entries.push(BindingResource::ExternalTexture(self));
    }
}

impl Bind for &wgpu::Tlas {
    fn append_to<'a>(&'a self, entries: &mut Entries<'a>) {
        entries.push(BindingResource::AccelerationStructure(self));
    }
}

// A reference to an array is a `binding_array`, which fills one binding. An array itself fills one for each element.
impl<const N: usize> Bind for &[wgpu::BufferBinding<'_>; N] {
    fn append_to<'a>(&'a self, entries: &mut Entries<'a>) {
        entries.push(BindingResource::BufferArray(*self));
    }
}

impl<const N: usize> Bind for &[&wgpu::TextureView; N] {
    fn append_to<'a>(&'a self, entries: &mut Entries<'a>) {
        entries.push(BindingResource::TextureViewArray(*self));
    }
}

impl<const N: usize> Bind for &[&wgpu::Sampler; N] {
    fn append_to<'a>(&'a self, entries: &mut Entries<'a>) {
        entries.push(BindingResource::SamplerArray(*self));
    }
}

// A slice is a `binding_array` whose length the host decides.
impl Bind for &[wgpu::BufferBinding<'_>] {
    fn append_to<'a>(&'a self, entries: &mut Entries<'a>) {
        entries.push(BindingResource::BufferArray(self));
    }
}

impl Bind for &[&wgpu::TextureView] {
    fn append_to<'a>(&'a self, entries: &mut Entries<'a>) {
        entries.push(BindingResource::TextureViewArray(self));
    }
}

impl Bind for &[&wgpu::Sampler] {
    fn append_to<'a>(&'a self, entries: &mut Entries<'a>) {
        entries.push(BindingResource::SamplerArray(self));
    }
}

impl<T: Bind, const N: usize> Bind for [T; N] {
    fn append_to<'a>(&'a self, entries: &mut Entries<'a>) {
        for element in self {
            element.append_to(entries);
        }
    }
}

/// Defines `LAYOUT` and `BindGroup` beside a generated `SET`.
#[doc(hidden)]
#[macro_export]
macro_rules! __bind_group {
    (bindings: $bindings:literal $(, dynamic_offsets: $count:literal)?) => {
        /// The layout of its bind groups.
        pub const LAYOUT: $crate::host::gpu::GroupLayout = $crate::host::gpu::GroupLayout {
            set: SET.number,
            entries: &SET.layout_entries::<$bindings>(),
        };

        /// A bind group for this set. It fits every pipeline whose module names this type.
        #[derive(Clone, Debug)]
        pub struct BindGroup(pub $crate::host::gpu::wgpu::BindGroup);

        impl BindGroup {
            $crate::__bind_group!(@set $($count)?);
        }
    };
    (@set) => {
        /// Binds it at its set's number.
        #[inline]
        pub fn set(&self, pass: &mut dyn $crate::host::gpu::Pass) {
            pass.set_bind_group(SET.number, &self.0, &[]);
        }
    };
    (@set $count:literal) => {
        /// Binds it at its set's number, with the dynamic offsets in the order of their bindings.
        #[inline]
        pub fn set(&self, pass: &mut dyn $crate::host::gpu::Pass, offsets: [u32; $count]) {
            pass.set_bind_group(SET.number, &self.0, &offsets);
        }
    };
}

/// Gives a generated `Bindings` its `create`.
#[doc(hidden)]
#[macro_export]
macro_rules! __bindings {
    ($($field:ident),*) => {
        impl Bindings<'_> {
            /// Creates the bind group.
            ///
            /// # Panics
            /// If a shader asks for the length of a buffer that had to be padded, and so would count too many elements.
            #[inline]
            #[must_use]
            pub fn create(&self, device: &$crate::host::gpu::wgpu::Device) -> BindGroup {
                BindGroup($crate::host::gpu::create_group(device, ::core::module_path!(), SET, &[$(&self.$field),*]))
            }
        }
    };
}
