//! What the buffers hold before a comparison. Every other input comes from the stand-in.

use fastrand::Rng;
use shaderx::compiler::model::{Interface, Resource, ResourceKind, Role};
use shaderx::layout::Scalar;

use crate::gpu;
use crate::msl::dispatch::{self, Bound, element_count};

/// The buffer that device addresses lead into. It is at no resource's binding.
const HEAP: (u32, u32) = (u32::MAX, 0);
pub const HEAP_SIZE: usize = 1 << 20;

/// The buffers that the host fills for an entry point. Of several views of one binding, the one that is used.
pub fn resources(interface: &Interface, entry: usize) -> Vec<&Resource> {
    let mut resources: Vec<_> = interface.resources.iter().collect();
    resources.retain(|it| {
        matches!(it.kind, ResourceKind::Buffer { .. }) && matches!(it.role, Role::Declared | Role::PushConstants)
    });
    resources.sort_by_key(|it| (it.set, it.binding, !it.active_in.contains(&entry)));
    resources.dedup_by_key(|it| (it.set, it.binding));
    resources
}

/// Each element of each of [`resources`], in that order. A 64-bit integer may be an address, so it is
/// one, and the heap then comes last.
pub fn buffers(interface: &Interface, entry: usize) -> Vec<Bound> {
    let resources = resources(interface, entry);
    let heap = dispatch::address(resources.iter().map(|it| element_count(it) as usize).sum(), HEAP_SIZE);
    let mut has_addresses = false;
    let mut buffers = Vec::new();
    for resource in resources {
        let ResourceKind::Buffer { ref ty, min_size, .. } = resource.kind else { continue };
        let mut rng = Rng::with_seed(dispatch::handle_id(resource));
        // SPIRV-Cross may write the padding after a last vector of three.
        let size = gpu::plausible_size(ty, min_size).next_multiple_of(16);
        for _ in 0..element_count(resource) {
            let bytes = gpu::fill(ty, size, |leaf| {
                has_addresses |= leaf.scalar == Scalar::U64;
                if leaf.scalar == Scalar::U64 { address_in(heap, &mut rng) } else { gpu::plausible(leaf, &mut rng) }
            });
            buffers.push(((resource.set, resource.binding), bytes));
        }
    }
    if has_addresses {
        // Read as floats, the halves of an address are nearly 1 and nearly 0.
        let mut rng = Rng::with_seed(0);
        let addresses: Vec<_> = (0..HEAP_SIZE / 8).map(|_| address_in(heap, &mut rng)).collect();
        buffers.push((HEAP, bytemuck::cast_slice(&addresses).to_vec()));
    }
    buffers
}

/// In the first half, so that what it points to fits.
fn address_in(heap: u64, rng: &mut Rng) -> u64 {
    heap + 16 * rng.u64(..HEAP_SIZE as u64 / 32)
}
