//! Writes the Rust that `include_shader!` includes.
//!
//! [`write_program`] runs for each program that changed, on any thread. [`write_index`] runs once
//! in every build, and does little unless a program's interface changed.

mod input;

use std::path::Path;

use serde::{Deserialize, Serialize};
use shaderx::compiler::Diagnostic;

pub use self::input::{AttributeSettings, Define, ProgramInput};

/// What [`write_index`] needs to know about a program that was written, in this build or an earlier one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Written {}

impl Written {
    /// Whether the program's files are still as they were written.
    pub fn is_intact(&self, _out_dir: &Path) -> bool {
        unimplemented!()
    }
}

/// Writes one program's Rust and shader text under `out_dir`, which is Cargo's `OUT_DIR`.
///
/// # Errors
/// If the settings do not fit the program, or a file cannot be written.
pub fn write_program(_out_dir: &Path, _program: &ProgramInput<'_>) -> Result<Written, Diagnostic> {
    unimplemented!()
}

/// Makes these programs, their files and their folders known to `include_shader!`, and no others.
///
/// # Errors
/// If a file cannot be read or written.
pub fn write_index(_out_dir: &Path, _programs: &[Written]) -> Result<(), Diagnostic> {
    unimplemented!()
}
