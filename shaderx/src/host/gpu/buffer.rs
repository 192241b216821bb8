//! Buffers that know what they hold.

use std::any::type_name;
use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

use bytemuck::Pod;

use super::wgpu::{self, BufferUsages};
use super::{Readback, release};
use crate::host::{BindsAs, RuntimeSized};

/// The coarsest alignment that a binding's least size can have in WGSL.
pub(super) const SIZE_STEP: u64 = 16;

/// A `wgpu::Buffer` that holds a `T`, so that it binds only where the shader expects one.
///
/// Every constructor adds `COPY_DST` to the usage, and `COPY_SRC` unless the buffer can be mapped.
pub struct Buffer<T: ?Sized> {
    raw: wgpu::Buffer,
    count: Option<Count>,
    contents: PhantomData<fn(&T)>,
}

/// How many elements a buffer has.
#[derive(Clone, Copy)]
pub(super) struct Count {
    pub elements: usize,
    /// How many a shader counts, since the buffer may have to be larger than they are.
    pub with_padding: usize,
}

/// What a buffer holds any number of: the elements of a slice, or those after a header.
pub trait Counted {
    /// The bytes before the first element.
    const HEADER_SIZE: usize;
    /// The distance between elements.
    const STRIDE: usize;

    /// The size of a buffer with `count` elements.
    fn buffer_size(count: usize, usage: BufferUsages) -> u64;
}

impl<T: RuntimeSized> Counted for T {
    const HEADER_SIZE: usize = size_of::<T>();
    const STRIDE: usize = size_of::<T::Element>();

    fn buffer_size(count: usize, _: BufferUsages) -> u64 {
        T::size_for(count)
    }
}

impl<T: Pod> Counted for [T] {
    const HEADER_SIZE: usize = 0;
    const STRIDE: usize = size_of::<T>();

    fn buffer_size(count: usize, usage: BufferUsages) -> u64 {
        // WebGPU binds no empty array.
        let count = if usage.contains(BufferUsages::STORAGE) { count.max(1) } else { count };
        let size = (count as u64).saturating_mul(size_of::<T>() as u64);
        size.checked_next_multiple_of(wgpu::COPY_BUFFER_ALIGNMENT).unwrap_or(u64::MAX)
    }
}

impl<T: ?Sized> Buffer<T> {
    /// A buffer that starts with `parts`, and is zero after them.
    fn filled(device: &wgpu::Device, mut usage: BufferUsages, size: u64, parts: &[&[u8]]) -> Self {
        if !usage.intersects(BufferUsages::MAP_READ | BufferUsages::MAP_WRITE) {
            usage |= BufferUsages::COPY_SRC;
        }
        let mapped_at_creation = parts.iter().any(|part| !part.is_empty());
        let (label, usage) = (Some(type_name::<T>()), usage | BufferUsages::COPY_DST);
        let raw = device.create_buffer(&wgpu::BufferDescriptor { label, size, usage, mapped_at_creation });
        if mapped_at_creation {
            if let Some(mut view) = release::mapped(raw.get_mapped_range_mut(..)) {
                let mut start = 0;
                for part in parts {
                    view.slice(start..start + part.len()).copy_from_slice(part);
                    start += part.len();
                }
            }
            raw.unmap();
        }
        Self { raw, count: None, contents: PhantomData }
    }

    /// The whole buffer, for a field of `Bindings`.
    pub fn binding<Expected: ?Sized>(&self) -> BufferBinding<'_, Expected>
    where
        T: BindsAs<Expected>,
    {
        BufferBinding { range: self.raw.as_entire_buffer_binding(), count: self.count, contents: PhantomData }
    }
}

impl<T: Counted + ?Sized> Buffer<T> {
    fn counted(device: &wgpu::Device, usage: BufferUsages, elements: usize, parts: &[&[u8]]) -> Self {
        let size = T::buffer_size(elements, usage);
        let with_padding =
            (size - T::HEADER_SIZE as u64).checked_div(T::STRIDE as u64).map_or(elements, |n| n as usize);
        Self { count: Some(Count { elements, with_padding }), ..Self::filled(device, usage, size, parts) }
    }

    /// A buffer of `count` elements, all zero, after a header of zeros if `T` is one. Nothing is uploaded.
    pub fn zeroed(device: &wgpu::Device, usage: BufferUsages, count: usize) -> Self {
        Self::counted(device, usage, count, &[])
    }

    /// The number of elements that it was made with.
    pub fn len(&self) -> usize {
        self.count.map_or(0, |count| count.elements)
    }

    /// Whether it was made with none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

impl<T: Pod> Buffer<T> {
    /// A buffer that holds `value`.
    pub fn new(device: &wgpu::Device, usage: BufferUsages, value: &T) -> Self {
        let size = (size_of::<T>() as u64).next_multiple_of(SIZE_STEP);
        Self::filled(device, usage, size, &[bytemuck::bytes_of(value)])
    }

    /// Replaces the value, or the header before a runtime-sized array.
    pub fn write(&self, queue: &wgpu::Queue, value: &T) {
        // wgpu copies four bytes at a time, and a struct of halves may end between.
        queue.write_buffer(self, 0, &resized(bytemuck::bytes_of(value), size_of::<T>().next_multiple_of(4)));
    }

    /// Reads the value back. It is boxed, since it may be too large for the stack.
    pub fn read(&self, device: &wgpu::Device, queue: &wgpu::Queue) -> Readback<Box<T>> {
        Readback::start(device, queue, self, 0, |bytes, _| value_at_start(bytes))
    }
}

impl<T: RuntimeSized> Buffer<T> {
    /// A buffer that holds a header and a runtime-sized array.
    ///
    /// It is no smaller than WebGPU may bind. If that leaves room for further elements and the shader asks for the
    /// array's length, `Bindings::create` panics instead of letting it count them.
    pub fn with_elements(device: &wgpu::Device, usage: BufferUsages, header: &T, elements: &[T::Element]) -> Self {
        Self::counted(device, usage, elements.len(), &[bytemuck::bytes_of(header), bytemuck::cast_slice(elements)])
    }

    /// Replaces elements, from the index `first` on. Their bytes must start and end on multiples of four.
    pub fn write_elements(&self, queue: &wgpu::Queue, first: usize, elements: &[T::Element]) {
        let offset = size_of::<T>() + first * size_of::<T::Element>();
        queue.write_buffer(self, offset as u64, bytemuck::cast_slice(elements));
    }

    /// Reads the header and the elements back.
    pub fn read_elements(&self, device: &wgpu::Device, queue: &wgpu::Queue) -> Readback<(Box<T>, Vec<T::Element>)> {
        Readback::start(device, queue, self, self.len(), |bytes, len| {
            (value_at_start(bytes), elements_at_start(&bytes[size_of::<T>()..], len))
        })
    }
}

impl<T: Pod> Buffer<[T]> {
    /// A buffer of vertices or indices, or one that a shader binds as nothing but an array.
    pub fn from_slice(device: &wgpu::Device, usage: BufferUsages, elements: &[T]) -> Self {
        Self::counted(device, usage, elements.len(), &[bytemuck::cast_slice(elements)])
    }

    /// Replaces elements, from the index `first` on. Their bytes must start and end on multiples of four.
    pub fn write_slice(&self, queue: &wgpu::Queue, first: usize, elements: &[T]) {
        queue.write_buffer(self, (first * size_of::<T>()) as u64, bytemuck::cast_slice(elements));
    }

    /// Reads the elements back.
    pub fn read_slice(&self, device: &wgpu::Device, queue: &wgpu::Queue) -> Readback<Vec<T>> {
        Readback::start(device, queue, self, self.len(), elements_at_start)
    }
}

fn value_at_start<T: Pod>(bytes: &[u8]) -> Box<T> {
    let mut value = bytemuck::zeroed_box::<T>();
    bytemuck::bytes_of_mut(&mut *value).copy_from_slice(&bytes[..size_of::<T>()]);
    value
}

fn elements_at_start<T: Pod>(bytes: &[u8], len: usize) -> Vec<T> {
    bytemuck::pod_collect_to_vec(&bytes[..len * size_of::<T>()])
}

impl<T: ?Sized> Clone for Buffer<T> {
    fn clone(&self) -> Self {
        Self { raw: self.raw.clone(), ..*self }
    }
}

impl<T: ?Sized> fmt::Debug for Buffer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.raw.fmt(f)
    }
}

impl<T: ?Sized> Deref for Buffer<T> {
    type Target = wgpu::Buffer;

    fn deref(&self) -> &wgpu::Buffer {
        &self.raw
    }
}

/// A range of a buffer that holds a `T`.
///
/// [`Buffer::binding`] gives one whose type is checked. `.into()` makes one from any
/// `&wgpu::Buffer` or `wgpu::BufferBinding`.
pub struct BufferBinding<'a, T: ?Sized> {
    pub(super) range: wgpu::BufferBinding<'a>,
    pub(super) count: Option<Count>,
    contents: PhantomData<fn(&T)>,
}

impl<T: ?Sized> Clone for BufferBinding<'_, T> {
    fn clone(&self) -> Self {
        Self { range: self.range.clone(), ..*self }
    }
}

impl<T: ?Sized> fmt::Debug for BufferBinding<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.range.fmt(f)
    }
}

impl<'a, T: ?Sized> From<wgpu::BufferBinding<'a>> for BufferBinding<'a, T> {
    fn from(range: wgpu::BufferBinding<'a>) -> Self {
        Self { range, count: None, contents: PhantomData }
    }
}

impl<'a, T: ?Sized> From<&'a wgpu::Buffer> for BufferBinding<'a, T> {
    fn from(buffer: &'a wgpu::Buffer) -> Self {
        buffer.as_entire_buffer_binding().into()
    }
}

impl<'a, T: BindsAs<Expected> + ?Sized, Expected: ?Sized> From<&'a Buffer<T>> for BufferBinding<'a, Expected> {
    fn from(buffer: &'a Buffer<T>) -> Self {
        buffer.binding()
    }
}

/// `bytes`, cut or padded with zeros to `size`.
pub(super) fn resized(bytes: &[u8], size: usize) -> Cow<'_, [u8]> {
    if let Some(start) = bytes.get(..size) {
        return Cow::Borrowed(start);
    }
    let mut padded = bytes.to_vec();
    padded.resize(size, 0);
    Cow::Owned(padded)
}
