//! Turns source files into modules.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::{Diagnostic, Module};

/// One source file to compile. Its extensions give its language and stage.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Job {
    /// The file.
    pub path: PathBuf,
    /// Where `#include` looks, after the including file's folder.
    pub include_dirs: Vec<PathBuf>,
    /// Preprocessor definitions.
    pub defines: BTreeMap<String, String>,
}

/// What became of a [`Job`].
#[derive(Debug)]
pub struct Outcome {
    /// The module, or what is wrong with the source.
    pub module: Result<Module, Vec<Diagnostic>>,
    /// Every file that the result depends on, the source itself included.
    pub dependencies: Vec<PathBuf>,
}

/// Compiles the jobs on all cores. The outcomes are in the jobs' order.
pub fn compile(_jobs: &[Job]) -> Vec<Outcome> {
    unimplemented!()
}
