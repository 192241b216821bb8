//! Numbers Metal's slots, and lays out its argument buffers.

use crate::compiler::Options;
use crate::compiler::model::{ArgumentBuffer, Count, Interface, MslSlot, Resource, ResourceKind, Role, Stage};
use crate::compiler::passes::added_buffers::has_draw_index;

/// A buffer's address, or a texture's or sampler's id.
const ARGUMENT_BYTES: u32 = 8;
/// The limit for one function, vertex buffers included.
const BUFFER_SLOTS: u32 = 31;

/// The next free slot of each table.
#[derive(Default)]
struct Slots {
    buffers: u32,
    textures: u32,
    samplers: u32,
}

/// Returns the first of `count` places, and moves `next` past them.
fn take(next: &mut u32, count: u32) -> u32 {
    std::mem::replace(next, next.saturating_add(count))
}

/// `attachments` has the input attachment index of each resource that is a subpass input.
pub(super) fn assign(interface: &mut Interface, attachments: &[Option<u32>], options: &Options) {
    let mut argument_sets = options.argument_buffers.clone();
    // Metal has no other way to bind an unsized array.
    for resource in interface.resources.iter().filter(|resource| resource.count == Count::Unsized) {
        argument_sets.insert(resource.set);
    }
    let has_vertex_buffer =
        interface.entry_points.iter().any(|entry| entry.stage == Stage::Vertex && !entry.inputs.is_empty());

    let mut slots = Slots::default();
    for (resource, &attachment) in interface.resources.iter_mut().zip(attachments) {
        let is_full = slots.buffers.saturating_add(has_vertex_buffer.into()) >= BUFFER_SLOTS;
        resource.msl = match resource.role {
            // Metal has the others built in.
            Role::DrawParameters if !has_draw_index(resource) => None,
            // A table that no code reads is no reason to refuse a program.
            Role::BufferSizes { .. } if is_full && resource.active_in.is_empty() => None,
            Role::BufferSizes { .. } | Role::PushConstants | Role::DrawParameters => Some(slots.take(resource)),
            Role::Declared | Role::SplitSampler => Some(match attachment {
                Some(index) if options.framebuffer_fetch && can_be_fetched(resource) => MslSlot::Color(index),
                _ if argument_sets.contains(&resource.set) => {
                    slots.take_argument(resource, &mut interface.argument_buffers)
                }
                _ => slots.take(resource),
            }),
        };
    }
    interface.first_vertex_buffer_slot = slots.buffers;
}

fn can_be_fetched(subpass_input: &Resource) -> bool {
    matches!(subpass_input.kind, ResourceKind::Texture { multisampled: false, .. }) && subpass_input.count == Count::One
}

/// An unsized array is one address.
fn places(resource: &Resource) -> u32 {
    match resource.count {
        Count::One | Count::Unsized => 1,
        Count::Array(len) => len,
    }
}

impl Slots {
    fn take(&mut self, resource: &Resource) -> MslSlot {
        let count = places(resource);
        match resource.kind {
            ResourceKind::Buffer { .. } | ResourceKind::AccelerationStructure => {
                MslSlot::Buffer(take(&mut self.buffers, count))
            }
            ResourceKind::Texture { .. } | ResourceKind::StorageTexture { .. } => {
                MslSlot::Texture(take(&mut self.textures, count))
            }
            ResourceKind::Sampler(_) => MslSlot::Sampler(take(&mut self.samplers, count)),
        }
    }

    /// Resources come set by set, so a set's buffer is the last one or a new one.
    fn take_argument(&mut self, resource: &Resource, buffers: &mut Vec<ArgumentBuffer>) -> MslSlot {
        let mut buffer = buffers.pop_if(|last| last.set == resource.set).unwrap_or_else(|| ArgumentBuffer {
            set: resource.set,
            slot: take(&mut self.buffers, 1),
            size: 0,
        });
        let offset = take(&mut buffer.size, places(resource) * ARGUMENT_BYTES);
        buffers.push(buffer);
        MslSlot::Argument(offset)
    }
}
