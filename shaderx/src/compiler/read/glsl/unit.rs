//! What shaderc compiles in one go.

use std::fmt::Write;
use std::path::Path;
use std::time::Duration;

use crate::compiler::model::Stage;
use crate::compiler::read::Job;
use crate::compiler::read::includes::{self, Tree};
use crate::compiler::system::limits;
use crate::compiler::{Diagnostic, Location};

/// One shader, with its files.
pub(super) struct Unit {
    pub stage: Stage,
    pub time_limit: Duration,
    pub tree: Tree,
}

impl Unit {
    pub fn new(job: &Job, stage: Stage, mut tree: Tree) -> Result<Self, Diagnostic> {
        if tree.expanded_bytes > limits::SOURCE_BYTES {
            return Err(includes::too_large(&job.path));
        }
        let mut start = match &tree.version {
            Some((directive, _)) => format!("{directive}\n"),
            None => {
                return Err(Diagnostic::new("the shader has no `#version` line")
                    .at(Location::in_file(&job.path))
                    .help("start GLSL with `#version 450`; if the file is HLSL, add `.hlsl` to its name"));
            }
        };
        for (name, value) in &job.defines {
            let _ = writeln!(start, "#define {name} {value}");
        }
        tree.copies[0].text = start + &tree.include_line(1) + "\n";
        Ok(Self { stage, time_limit: job.time_limit(), tree })
    }

    /// The user's file.
    pub fn path(&self) -> &Path {
        &self.tree.copies[0].path
    }

    /// What shaderc calls one of the copies. It is asked to compile the first.
    pub fn file_name(&self, index: usize) -> String {
        self.tree.file_name(index)
    }

    /// The names and texts of the copies.
    pub fn files(&self) -> impl Iterator<Item = (String, &str)> {
        self.tree.copies.iter().enumerate().map(|(index, copy)| (self.file_name(index), copy.text.as_str()))
    }

    /// The index of the copy that has this name.
    pub fn index_of(&self, file_name: &str) -> Option<usize> {
        let index = file_name.strip_prefix(&self.tree.prefix)?.strip_prefix('_')?.parse().ok()?;
        (index < self.tree.copies.len()).then_some(index)
    }

    /// The user's file behind the copy that has this name.
    pub fn path_of(&self, file_name: &str) -> Option<&Path> {
        Some(&self.tree.copies[self.index_of(file_name)?].path)
    }
}
