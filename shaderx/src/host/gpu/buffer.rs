//! Buffers that know what they hold.

use alloc::borrow::Cow;
use core::any::type_name;
use core::marker::PhantomData;
use core::ops::Deref;

use bytemuck::Pod;
use wgpu::BufferUsages;

use crate::host::RuntimeSized;

/// The coarsest alignment that a binding's least size can have in WGSL.
const SIZE_STEP: u64 = 16;

/// A `wgpu::Buffer` that holds a `T`, so that it binds only where the shader expects one.
///
/// Every constructor adds `COPY_DST` to the usage.
#[derive(Debug)]
pub struct Buffer<T: ?Sized>(wgpu::Buffer, PhantomData<fn(&T)>);

impl<T: ?Sized> Buffer<T> {
    fn filled(device: &wgpu::Device, usage: BufferUsages, size: u64, parts: [&[u8]; 2]) -> Self {
        let buffer = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(type_name::<T>()),
            size: size.next_multiple_of(wgpu::COPY_BUFFER_ALIGNMENT),
            usage: usage | BufferUsages::COPY_DST,
            mapped_at_creation: true,
        });
        // A buffer that could not be made cannot be mapped, and the device has reported why.
        if size > 0
            && let Ok(mut mapped) = buffer.get_mapped_range_mut(..)
        {
            let [first, second] = parts;
            mapped.slice(..first.len()).copy_from_slice(first);
            mapped.slice(first.len()..first.len() + second.len()).copy_from_slice(second);
        }
        buffer.unmap();
        Self(buffer, PhantomData)
    }

    /// The whole buffer, for a field of `Bindings`.
    pub fn binding(&self) -> BufferBinding<'_, T> {
        (&self.0).into()
    }
}

impl<T: Pod> Buffer<T> {
    /// A buffer that holds `value`.
    pub fn new(device: &wgpu::Device, usage: BufferUsages, value: &T) -> Self {
        let size = (size_of::<T>() as u64).next_multiple_of(SIZE_STEP);
        Self::filled(device, usage, size, [bytemuck::bytes_of(value), &[]])
    }

    /// Replaces the value, or the header before a runtime-sized array.
    pub fn write(&self, queue: &wgpu::Queue, value: &T) {
        queue.write_buffer(self, 0, &whole_words(bytemuck::bytes_of(value)));
    }
}

impl<T: RuntimeSized> Buffer<T> {
    /// A buffer that holds a header and a runtime-sized array.
    pub fn with_elements(device: &wgpu::Device, usage: BufferUsages, header: &T, elements: &[T::Element]) -> Self {
        let parts = [bytemuck::bytes_of(header), bytemuck::cast_slice(elements)];
        Self::filled(device, usage, T::size_for(elements.len()), parts)
    }

    /// Replaces elements, from the index `first` on. Their bytes must start and end on multiples of four.
    pub fn write_elements(&self, queue: &wgpu::Queue, first: usize, elements: &[T::Element]) {
        let offset = size_of::<T>() + first * size_of::<T::Element>();
        queue.write_buffer(self, offset as u64, bytemuck::cast_slice(elements));
    }
}

impl<T: Pod> Buffer<[T]> {
    /// A buffer of vertices or indices, or one that WGSL binds as a bare `array<T>`.
    pub fn from_slice(device: &wgpu::Device, usage: BufferUsages, elements: &[T]) -> Self {
        Self::filled(device, usage, size_of_val(elements) as u64, [bytemuck::cast_slice(elements), &[]])
    }

    /// Replaces elements, from the index `first` on. Their bytes must start and end on multiples of four.
    pub fn write_slice(&self, queue: &wgpu::Queue, first: usize, elements: &[T]) {
        queue.write_buffer(self, (first * size_of::<T>()) as u64, bytemuck::cast_slice(elements));
    }
}

impl<T: ?Sized> Clone for Buffer<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }
}

impl<T: ?Sized> Deref for Buffer<T> {
    type Target = wgpu::Buffer;

    fn deref(&self) -> &wgpu::Buffer {
        &self.0
    }
}

/// A range of a buffer that holds a `T`.
///
/// [`Buffer::binding`] gives one whose type is checked. `.into()` makes one from any
/// `&wgpu::Buffer` or `wgpu::BufferBinding`.
#[derive(Debug)]
pub struct BufferBinding<'a, T: ?Sized>(pub(super) wgpu::BufferBinding<'a>, PhantomData<fn(&T)>);

impl<T: ?Sized> Clone for BufferBinding<'_, T> {
    fn clone(&self) -> Self {
        self.0.clone().into()
    }
}

impl<'a, T: ?Sized> From<wgpu::BufferBinding<'a>> for BufferBinding<'a, T> {
    fn from(binding: wgpu::BufferBinding<'a>) -> Self {
        Self(binding, PhantomData)
    }
}

impl<'a, T: ?Sized> From<&'a wgpu::Buffer> for BufferBinding<'a, T> {
    fn from(buffer: &'a wgpu::Buffer) -> Self {
        buffer.as_entire_buffer_binding().into()
    }
}

impl<'a, T: ?Sized> From<&'a Buffer<T>> for BufferBinding<'a, T> {
    fn from(buffer: &'a Buffer<T>) -> Self {
        buffer.binding()
    }
}

/// wgpu copies four bytes at a time, and a struct of halves may end between.
pub(super) fn whole_words(bytes: &[u8]) -> Cow<'_, [u8]> {
    let mut words = Cow::Borrowed(bytes);
    if !bytes.len().is_multiple_of(4) {
        words.to_mut().resize(bytes.len().next_multiple_of(4), 0);
    }
    words
}
