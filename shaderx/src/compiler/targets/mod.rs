//! The targets. Each folder has what its target can do, its list of passes, and its bindings and its printer if it needs them.

mod backend;
mod msl;
mod spirv;
mod wgsl;

use self::backend::Backend;
use super::Target;

pub(crate) fn backend(target: Target) -> &'static Backend {
    match target {
        Target::Wgsl => &wgsl::BACKEND,
        Target::Msl => &msl::BACKEND,
        Target::Spirv => &spirv::BACKEND,
    }
}

pub(crate) fn all() -> impl Iterator<Item = &'static Backend> {
    Target::ALL.iter().map(|&target| backend(target))
}
