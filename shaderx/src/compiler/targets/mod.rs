//! The targets. Each folder has what its target can do, its list of passes, its bindings and its printer.

mod msl;
mod wgsl;

use super::link::{Linked, Unit};
use super::model::Code;
use super::passes::capabilities::Capabilities;
use super::passes::{Context, Runner};
use super::{Options, Target};
use crate::compiler::ir::Module;

/// What the pipeline asks of a target.
pub(crate) struct Backend {
    pub capabilities: Capabilities,
    /// Fills in the target's part of the reflection: its bindings, and its names of the entry points.
    pub bind: fn(&mut Linked, &[Unit], &Options),
    /// Puts a module's code, or the reason why there is none, in the target's field of `Code`.
    pub translate: fn(Module, &Context<'_>, &mut Runner<'_>, &mut Code),
}

pub(crate) fn backend(target: Target) -> &'static Backend {
    match target {
        Target::Wgsl => &wgsl::BACKEND,
        Target::Msl => &msl::BACKEND,
    }
}

pub(crate) fn all() -> impl Iterator<Item = &'static Backend> {
    Target::ALL.iter().map(|&target| backend(target))
}
