//! Numbers Metal's slots, and lays out its argument buffers.

use crate::compiler::Options;
use crate::compiler::model::{ArgumentBuffer, Count, Interface, MslSlot, Resource, ResourceKind, Role};

/// A buffer's address, or a texture's or sampler's id.
const ARGUMENT_BYTES: u32 = 8;

/// `attachments` has the input attachment index of each resource that is a subpass input.
pub(super) fn assign(interface: &mut Interface, attachments: &[Option<u32>], options: &Options) {
    let is_declared = |resource: &Resource| matches!(resource.role, Role::Declared | Role::SplitSampler);
    let mut argument_sets = options.argument_buffers.clone();
    // Metal has no other way to bind an unsized array.
    argument_sets.extend(
        interface.resources.iter().filter(|resource| resource.count == Count::Unsized).map(|resource| resource.set),
    );
    let (mut buffers, mut textures, mut samplers) = (0, 0, 0);
    let take = |next: &mut u32, count: u32| std::mem::replace(next, next.saturating_add(count));
    for (resource, &attachment) in interface.resources.iter_mut().zip(attachments) {
        let count = if let Count::Array(len) = resource.count { len } else { 1 };
        resource.msl = match (&resource.kind, attachment) {
            _ if resource.role == Role::DrawParameters => None,
            (ResourceKind::Texture { multisampled: false, .. }, Some(index))
                if options.framebuffer_fetch && resource.count == Count::One =>
            {
                Some(MslSlot::Color(index))
            }
            _ if is_declared(resource) && argument_sets.contains(&resource.set) => {
                if interface.argument_buffers.last().is_none_or(|buffer| buffer.set != resource.set) {
                    interface.argument_buffers.push(ArgumentBuffer {
                        set: resource.set,
                        slot: take(&mut buffers, 1),
                        size: 0,
                    });
                }
                interface
                    .argument_buffers
                    .last_mut()
                    .map(|buffer| MslSlot::Argument(take(&mut buffer.size, count * ARGUMENT_BYTES)))
            }
            (ResourceKind::Buffer { .. } | ResourceKind::AccelerationStructure, _) => {
                Some(MslSlot::Buffer(take(&mut buffers, count)))
            }
            (ResourceKind::Sampler(_), _) => Some(MslSlot::Sampler(take(&mut samplers, count))),
            _ => Some(MslSlot::Texture(take(&mut textures, count))),
        };
    }
    interface.first_vertex_buffer_slot = buffers;
}
