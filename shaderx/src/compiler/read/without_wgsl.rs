//! Stands in for the reader of WGSL in a build that leaves it out, and with it naga.

use std::path::Path;

use super::job::{Job, Outcome};
use crate::compiler::input::Input;
use crate::compiler::{Diagnostic, Location};

pub(crate) fn read(_: &str, path: &Path) -> Result<Input, Diagnostic> {
    Err(Diagnostic::new("a WGSL shader needs the feature `wgsl-in`")
        .at(Location::in_file(path))
        .help("turn it on for shaderx-build, or leave the file out with the setting `exclude`"))
}

pub(crate) fn read_job(job: &Job) -> Outcome<Input> {
    Outcome::new(read("", &job.path).map_err(|error| vec![error]))
}

/// Only the reader can tell.
pub(crate) fn is_library(_: &Job) -> bool {
    false
}
