//! The library's entry points.

use std::path::Path;

use super::input::Input;
use super::model::{Code, Program};
use super::passes::Runner;
use super::{Diagnostic, Options, Target, pipeline, read, spirv};
use crate::compiler::lists::CollectVec;

/// A shader that has been read, with one or more entry points.
#[derive(Clone, Debug)]
pub struct Module(pub(super) Input);

impl Module {
    /// Reads SPIR-V in either byte order. Errors point at the lines in its debug information, or
    /// else at `path`.
    ///
    /// # Errors
    /// If it is not valid, or uses what no target has.
    pub fn from_spirv(bytes: &[u8], path: &Path) -> Result<Self, Diagnostic> {
        read::spirv::read(bytes, path).map(Self)
    }

    /// Reads WGSL. The WGSL target gets this text, and Metal gets code with WGSL's guarantees.
    ///
    /// Deeply nested text needs a thread with a large stack. The build script gives its threads 64 MiB.
    ///
    /// # Errors
    /// If it is not valid, or uses what no target has.
    pub fn from_wgsl(text: &str, path: &Path) -> Result<Self, Vec<Diagnostic>> {
        read::wgsl::read(text, path).map(Self).map_err(|error| vec![error])
    }

    /// Makes these descriptor sets Metal argument buffers, whatever the options say.
    #[must_use]
    pub fn with_argument_buffers(mut self, sets: &[u32]) -> Self {
        self.0.facts.argument_buffers.extend(sets);
        self
    }
}

/// Links the modules of one program and translates each for the chosen targets.
///
/// # Errors
/// If the modules do not fit each other, or no target can have one. What one target refuses is in
/// [`Code`] instead.
pub fn translate(modules: &[Module], options: &Options) -> Result<Program, Vec<Diagnostic>> {
    translate_borrowed(&Vec::from_iter(modules), options)
}

pub(super) fn translate_borrowed(modules: &[&Module], options: &Options) -> Result<Program, Vec<Diagnostic>> {
    pipeline::run(&modules.iter().map(|module| &module.0).collect_vec(), options, &mut Runner::default())
}

/// [`translate`] with one of the passes that [`trace`] names left out, to show that tests notice.
#[doc(hidden)]
pub fn translate_without(pass: &str, modules: &[Module], options: &Options) -> Result<Program, Vec<Diagnostic>> {
    let inputs = modules.iter().map(|module| &module.0).collect_vec();
    pipeline::run(&inputs, options, &mut Runner { skipped: Some(pass), observer: None })
}

/// The SPIR-V of `module` as it was read and after each pass for `target`, with the pass's name.
/// For debugging.
///
/// # Errors
/// If a pass refuses the module.
pub fn trace(module: &Module, options: &Options, target: Target) -> Result<Vec<(&'static str, Vec<u32>)>, Diagnostic> {
    let mut snapshots = vec![("input", spirv::encode(&module.0.module))];
    let mut observer = |pass, module: &_| snapshots.push((pass, spirv::encode(module)));
    let mut runner = Runner { skipped: None, observer: Some(&mut observer) };
    let options = Options { targets: [target].into(), ..options.clone() };
    let program = pipeline::run(&[&module.0], &options, &mut runner).map_err(|mut errors| errors.remove(0))?;
    match program.code.iter().flat_map(Code::refusals).next() {
        Some(refusal) => Err(refusal.clone()),
        None => Ok(snapshots),
    }
}
