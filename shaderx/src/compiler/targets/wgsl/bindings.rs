//! WGSL's bindings. It has no arrays of resources, so each element gets a binding of its own.

use crate::compiler::link::{SAMPLER_SHIFT, Taken};
use crate::compiler::model::{Count, Resource, ResourceKind, Role};

/// The elements after the first of an array at binding `b` start at `ELEMENTS + b * ROW`.
const ELEMENTS: u32 = 256;
const SAMPLER_ELEMENTS: u32 = 608;
const ROW: u32 = 16;
const ROWS: u32 = (SAMPLER_ELEMENTS - ELEMENTS) / ROW;

/// Gives WGSL one binding for each element of an array. An array that does not fit gets none.
pub(super) fn assign_elements(resources: &mut [Resource]) {
    let mut taken = Taken(resources.iter().map(|resource| (resource.set, resource.binding)).collect());
    for resource in resources {
        let Count::Array(len) = resource.count else { continue };
        let was_shifted = resource.binding >= SAMPLER_SHIFT && matches!(resource.kind, ResourceKind::Sampler(_));
        let (start, row) = match resource.role {
            _ if was_shifted => (SAMPLER_ELEMENTS, resource.binding - SAMPLER_SHIFT),
            Role::Declared => (ELEMENTS, resource.binding),
            _ => (ELEMENTS, ROWS),
        };
        let rest = (1..len)
            .map(|index| taken.claim(resource.set, (row < ROWS && index < ROW).then(|| start + row * ROW + index)));
        resource.wgsl_bindings =
            std::iter::once(Some(resource.binding)).chain(rest).collect::<Option<_>>().unwrap_or_default();
    }
}
