//! Sources in, code and reflection out. Nothing here knows of Cargo.

mod diagnostic;
pub mod front;
pub mod model;
mod options;

use std::path::Path;

pub use self::diagnostic::{Diagnostic, Location};
pub use self::options::{Options, ResourceOptions, Target};

/// A shader that has been read, with one or more entry points.
#[derive(Clone, Debug)]
pub struct Module {}

impl Module {
    /// Reads SPIR-V in either byte order. Errors point at the lines in its debug information, or
    /// else at `path`.
    pub fn from_spirv(_bytes: &[u8], _path: &Path) -> Result<Self, Diagnostic> {
        unimplemented!()
    }

    /// Makes these descriptor sets Metal argument buffers, whatever the options say.
    #[must_use]
    pub fn with_argument_buffers(self, _sets: &[u32]) -> Self {
        self
    }
}

/// Links the modules of one program and translates each for the chosen targets.
///
/// # Errors
/// If the modules do not fit each other. What one target refuses is in [`model::Code`] instead.
pub fn translate(_modules: &[Module], _options: &Options) -> Result<model::Program, Vec<Diagnostic>> {
    unimplemented!()
}

/// The SPIR-V of `module` after each pass for `target`, with the pass's name. For debugging.
///
/// # Errors
/// If a pass refuses the module.
pub fn trace(
    _module: &Module,
    _options: &Options,
    _target: Target,
) -> Result<Vec<(&'static str, Vec<u32>)>, Diagnostic> {
    unimplemented!()
}

/// [`translate`] with one of the passes that [`trace`] names left out, to show that tests notice.
#[doc(hidden)]
pub fn translate_without(
    _pass: &str,
    _modules: &[Module],
    _options: &Options,
) -> Result<model::Program, Vec<Diagnostic>> {
    unimplemented!()
}
