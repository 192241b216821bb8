//! What every target provides.

use crate::compiler::Options;
use crate::compiler::ir::Module;
use crate::compiler::link::{Linked, Unit};
use crate::compiler::model::Code;
use crate::compiler::passes::capabilities::Capabilities;
use crate::compiler::passes::{Context, Runner};

/// What the pipeline asks of a target.
pub(crate) struct Backend {
    pub capabilities: Capabilities,
    /// Fills in the target's part of the reflection: its bindings, and its names of the entry points.
    pub bind: fn(&mut Linked, &[Unit], &Options),
    /// Puts a module's code, or the reason why there is none, in the target's field of `Code`.
    pub translate: fn(Module, &Context<'_>, &mut Runner<'_>, &mut Code),
}
