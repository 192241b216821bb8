//! The rules of WGSL that browsers enforce and naga does not.

mod aliasing;
mod attributes;
mod constants;
mod control_flow;
mod types;
mod uniformity;

pub(super) use self::types::check as check_types;
pub(super) use self::uniformity::needs_uniform_flow;
use super::evaluate::Constants;
use super::syntax::{Fault, Tree};

/// The rules that naga has too, in part, and whose messages there are hard to follow.
pub(super) fn check_basics(tree: &Tree, constants: &Constants) -> Result<(), Fault> {
    constants::check(tree, constants)?;
    control_flow::check_returns(tree)
}

/// The other rules of the text as it was written. naga must have accepted the shader.
pub(super) fn check_further(tree: &Tree) -> Result<(), Fault> {
    if let Some(fault) = tree.faults.first() {
        return Err(fault.clone());
    }
    attributes::check(tree)?;
    control_flow::check(tree)?;
    aliasing::check(tree)?;
    uniformity::check(tree)
}
