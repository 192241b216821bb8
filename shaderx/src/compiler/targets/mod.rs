//! The targets. Each folder has what its target can do, its list of passes, its bindings and its printer.

mod backend;
mod msl;
mod wgsl;

use self::backend::Backend;
use super::Target;

pub(crate) fn backend(target: Target) -> &'static Backend {
    match target {
        Target::Wgsl => &wgsl::BACKEND,
        Target::Msl => &msl::BACKEND,
    }
}

pub(crate) fn all() -> impl Iterator<Item = &'static Backend> {
    Target::ALL.iter().map(|&target| backend(target))
}
