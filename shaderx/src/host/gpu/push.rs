//! Push constants and draw parameters on a device that has no immediates.

use std::sync::{Mutex, PoisonError};

use super::buffer::resized;
use super::wgpu::{self, BindingResource, BufferUsages};
use super::{Bind, Entries, Pass};
use crate::host::Set;

/// The size of a chunk, which holds the values of 256 draws on most devices.
const CHUNK_BYTES: u64 = 64 << 10;

/// Carries the values of `set_push_constants` and `set_draw_parameters` to the GPU. One serves a whole app.
///
/// Each value gets a place of its own in a uniform buffer, and is bound there with a dynamic offset. No place is used
/// twice, and wgpu frees a full buffer when its last commands are done. So there is nothing to reset or to flush, and
/// passes, threads and render bundles may use it in any order.
#[derive(Debug)]
pub struct PushBuffer {
    device: wgpu::Device,
    queue: wgpu::Queue,
    /// What a dynamic offset must be a multiple of.
    align: u64,
    chunk: Mutex<Chunk>,
}

#[derive(Debug)]
struct Chunk {
    buffer: wgpu::Buffer,
    used: u64,
    /// A bind group of this buffer for each layout that has had a value in it.
    groups: Vec<(Set, wgpu::BindGroup)>,
}

impl Chunk {
    fn new(device: &wgpu::Device, size: u64) -> Self {
        let usage = BufferUsages::UNIFORM | BufferUsages::COPY_DST;
        let descriptor = wgpu::BufferDescriptor { label: Some(LABEL), size, usage, mapped_at_creation: false };
        Self { buffer: device.create_buffer(&descriptor), used: 0, groups: Vec::new() }
    }
}

const LABEL: &str = "push constants";

impl PushBuffer {
    /// A buffer for the passes of this device.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let align = device.limits().min_uniform_buffer_offset_alignment.into();
        Self { device: device.clone(), queue: queue.clone(), align, chunk: Chunk::new(device, CHUNK_BYTES).into() }
    }

    /// Binds `set` with `values` in its last bindings.
    ///
    /// Those are all of them, unless the shader has left no set free. The others then come from `declared`, with
    /// their own dynamic `offsets`.
    #[doc(hidden)]
    pub fn bind(&self, pass: &mut dyn Pass, set: Set, values: &[&[u8]], declared: &[&dyn Bind], offsets: &[u32]) {
        let (others, own) = set.bindings.split_at(set.bindings.len() - values.len());
        let sizes = own.iter().map(|binding| binding.min_size().unwrap_or(0));
        let room: u64 = sizes.clone().map(|size| size.next_multiple_of(self.align)).sum();
        let mut chunk = self.chunk.lock().unwrap_or_else(PoisonError::into_inner);
        if chunk.used + room > chunk.buffer.size() {
            *chunk = Chunk::new(&self.device, room.max(CHUNK_BYTES));
        }

        // wgpu wants the offsets in the order of their bindings' numbers.
        let mut dynamic: Vec<u32> = others.iter().filter(|it| it.has_dynamic_offset()).map(|it| it.number).collect();
        dynamic.sort_unstable();
        let mut numbered: Vec<(u32, u32)> = dynamic.into_iter().zip(offsets.iter().copied()).collect();
        for ((binding, size), bytes) in own.iter().zip(sizes).zip(values) {
            self.queue.write_buffer(&chunk.buffer, chunk.used, &resized(bytes, size.next_multiple_of(4) as usize));
            numbered.push((binding.number, chunk.used as u32));
            chunk.used += size.next_multiple_of(self.align);
        }
        numbered.sort_unstable();
        let offsets: Vec<u32> = numbered.into_iter().map(|(_, offset)| offset).collect();
        pass.set_bind_group(set.number, &self.group(&mut chunk, set, values.len(), declared), &offsets);
    }

    fn group(&self, chunk: &mut Chunk, set: Set, value_count: usize, declared: &[&dyn Bind]) -> wgpu::BindGroup {
        if let Some((_, group)) = chunk.groups.iter().find(|(known, _)| *known == set) {
            return group.clone();
        }
        let mut entries = Entries::new(set, declared);
        for _ in 0..value_count {
            entries.push(BindingResource::Buffer(chunk.buffer.as_entire_buffer_binding()));
        }
        let group = entries.create(&self.device, LABEL);
        // The declared resources may be others the next time.
        if declared.is_empty() {
            chunk.groups.push((set, group.clone()));
        }
        group
    }
}
