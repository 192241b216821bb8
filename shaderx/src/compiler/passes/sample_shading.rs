//! Keeps a fragment shader running for each sample, when the read that asks for it is dead code.
//!
//! ```text
//! before: void main() { int unread = gl_SampleID;   atomicAdd(count, 1); }
//! after:  the same, and the entry point has the sample index among its static uses
//! ```
//!
//! The pass `interface` then declares that input, which is how both targets are asked.

use super::Result;
use crate::compiler::ir::{BuiltIn, EntryPoint, Io, Module};
use crate::compiler::model::Stage;
use crate::compiler::reflect::{self, Usage};
use crate::layout::Scalar;

pub(super) fn run(module: &mut Module) -> Result {
    for index in 0..module.entry_points.len() {
        if runs_per_sample(module, &module.entry_points[index])? {
            let ty = module.scalar(Scalar::U32);
            let sample_index = module.add_built_in(BuiltIn::SampleId, ty);
            module.entry_points[index].static_uses.push(sample_index);
        }
    }
    Ok(())
}

/// Whether an input differs between the samples of a pixel.
pub(crate) fn is_per_sample(io: &Io) -> bool {
    io.interpolation.sample || matches!(io.built_in, Some(BuiltIn::SampleId | BuiltIn::SamplePosition))
}

fn runs_per_sample(module: &Module, entry: &EntryPoint) -> Result<bool> {
    if entry.stage != Stage::Fragment {
        return Ok(false);
    }
    for &variable in &entry.interface {
        let members = module.members(module.pointee(variable));
        if !is_per_sample(&module.global(variable).io) && !members.iter().any(|member| is_per_sample(&member.io)) {
            continue;
        }
        let usage = Usage::of(module, &module.producers(), entry);
        for leaf in reflect::leaves(module, variable)? {
            // Compilers list every varying that is declared, but only the built-ins that are named.
            let is_used = leaf.io.built_in.is_some() || usage.get(variable).is_some_and(|it| it.touches(&leaf.path));
            if is_used && is_per_sample(&leaf.io) {
                return Ok(true);
            }
        }
    }
    Ok(false)
}
