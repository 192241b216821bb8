//! What shaderc compiles in one go.

use std::fmt::Write;
use std::path::Path;
use std::time::Duration;

use crate::compiler::model::Stage;
use crate::compiler::read::includes::{self, Tree};
use crate::compiler::read::preprocessor::Files;
use crate::compiler::read::{Job, opengl};
use crate::compiler::system::limits;
use crate::compiler::{Diagnostic, Location};

/// One shader, with its files.
pub(super) struct Unit {
    pub stage: Stage,
    pub time_limit: Duration,
    pub tree: Tree,
    /// What its source declares, if that is OpenGL's GLSL. shaderc must then number what has no location or binding.
    pub opengl: Option<opengl::Declarations>,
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
                    .help("start it with `#version 450`; for OpenGL's or WebGL's GLSL set `glsl = \"opengl\"`, and for HLSL add `.hlsl` to its name"));
            }
        };
        for (name, value) in &job.defines {
            let _ = writeln!(start, "#define {name} {value}");
        }
        tree.copies[0].text = start + &tree.include_line(1) + "\n";
        Ok(Self { stage, time_limit: job.time_limit(), tree, opengl: None })
    }

    /// The first copy holds all the code. The others are the user's files, which its `#line`s name.
    pub fn from_opengl(files: &mut Files<'_>, stage: Stage, prefix: String) -> Result<Self, Vec<Diagnostic>> {
        let mut tree = Tree { prefix, ..Tree::default() };
        let opengl::Rewritten { text, declarations } = opengl::rewrite(files, stage, &|file| tree.file_name(file + 1))?;
        tree.add(files.path(0), text);
        for (file, path) in files.paths().enumerate() {
            tree.add(path, String::from_utf8_lossy(files.bytes(file)).into_owned());
        }
        Ok(Self { stage, time_limit: files.job.time_limit(), tree, opengl: Some(declarations) })
    }

    /// The number in its `#version` line. All of OpenGL's GLSL is rewritten to one version, and has none here.
    pub fn version(&self) -> Option<u32> {
        let (directive, _) = self.tree.version.as_ref()?;
        directive.split_whitespace().find_map(|word| word.parse().ok())
    }

    /// The user's file.
    pub fn path(&self) -> &Path {
        &self.tree.copies[0].path
    }

    /// What shaderc calls one of the copies. It is asked to compile the first.
    pub fn file_name(&self, index: usize) -> String {
        self.tree.file_name(index)
    }

    /// The names and texts of the copies that shaderc opens.
    pub fn files(&self) -> impl Iterator<Item = (String, &str)> {
        let needed = if self.opengl.is_some() { 1 } else { self.tree.copies.len() };
        self.tree.copies[..needed].iter().enumerate().map(|(index, copy)| (self.file_name(index), copy.text.as_str()))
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
