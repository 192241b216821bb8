//! The bindings that shaderx adds.
//!
//! Each follows from the declared binding alone, so that stages compiled apart agree. Only where
//! that number is taken, or there is none, does it depend on the program's other declarations.

use rustc_hash::FxHashSet;

/// WebGPU's `maxBindingsPerBindGroup`.
const BINDINGS_PER_GROUP: u32 = 1000;
pub(super) const PUSH_CONSTANTS: u32 = 999;
pub(super) const DRAW_PARAMETERS: u32 = 998;
/// WebGPU's `maxBindGroups`.
const GROUPS: u32 = 4;
/// Only Metal has this buffer, so its number is past those of WGSL.
pub(super) const BUFFER_SIZES: u32 = BINDINGS_PER_GROUP;
/// Added to an HLSL `t` register that a `b` register shares.
pub(super) const TEXTURE_SHIFT: u32 = 64;
/// Added to an HLSL `u` register that a `b` or `t` register shares.
pub(super) const STORAGE_SHIFT: u32 = 96;
/// Added to the binding of a sampler that shares it with anything else.
pub(crate) const SAMPLER_SHIFT: u32 = 128;

/// The set for what changes with each draw: push constants and draw parameters.
///
/// A set of their own leaves the declared ones equal to those of other programs. It is the last one that is free,
/// since hosts keep the first ones bound for longest. If none is, they join the last.
pub(super) fn per_draw_set(declared: &FxHashSet<u32>) -> u32 {
    (0..GROUPS).rev().find(|set| !declared.contains(set)).unwrap_or(GROUPS - 1)
}

/// The (set, binding) pairs that are in use.
pub(crate) struct Taken(pub FxHashSet<(u32, u32)>);

impl Taken {
    /// The `wanted` binding if it is free, and else the highest one that is.
    pub fn claim(&mut self, set: u32, wanted: Option<u32>) -> Option<u32> {
        let wanted = wanted.filter(|&binding| binding < BINDINGS_PER_GROUP);
        wanted.into_iter().chain((0..DRAW_PARAMETERS).rev()).find(|&binding| self.0.insert((set, binding)))
    }
}
