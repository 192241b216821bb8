//! The bindings that shaderx adds.
//!
//! Each follows from the declared binding alone, so that stages compiled apart agree. Only where
//! that number is taken, or there is none, does it depend on the program's other declarations.

use std::collections::BTreeSet;

use crate::compiler::model::{Count, Resource, ResourceKind, Role};

/// WebGPU's `maxBindingsPerBindGroup`.
const BINDINGS_PER_GROUP: u32 = 1000;
pub(super) const PUSH_CONSTANTS: u32 = 999;
pub(super) const DRAW_PARAMETERS: u32 = 998;
/// Only Metal has this buffer, so its number is past those of WGSL.
pub(super) const BUFFER_SIZES: u32 = BINDINGS_PER_GROUP;
/// Added to an HLSL `t` register that a `b` register shares.
pub(super) const TEXTURE_SHIFT: u32 = 64;
/// Added to an HLSL `u` register that a `b` or `t` register shares.
pub(super) const STORAGE_SHIFT: u32 = 96;
/// Added to the binding of a sampler that shares it with anything else.
pub(super) const SAMPLER_SHIFT: u32 = 128;

/// The elements after the first of an array at binding `b` start at `ELEMENTS + b * ROW`.
const ELEMENTS: u32 = 256;
const SAMPLER_ELEMENTS: u32 = 608;
const ROW: u32 = 16;
const ROWS: u32 = (SAMPLER_ELEMENTS - ELEMENTS) / ROW;

/// The (set, binding) pairs that are in use.
pub(super) struct Taken(pub BTreeSet<(u32, u32)>);

impl Taken {
    /// The `wanted` binding if it is free, and else the highest one that is.
    pub fn claim(&mut self, set: u32, wanted: Option<u32>) -> Option<u32> {
        let wanted = wanted.filter(|&binding| binding < BINDINGS_PER_GROUP);
        wanted.into_iter().chain((0..DRAW_PARAMETERS).rev()).find(|&binding| self.0.insert((set, binding)))
    }
}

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
