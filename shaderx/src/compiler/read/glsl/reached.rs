//! Finds the `#include` lines that count, for a message about an included file.
//!
//! The copies for shaderc follow every `#include`, and glslang does not say which it has reached.

use std::path::PathBuf;

use crate::compiler::Location;
use crate::compiler::read::preprocessor::{preprocess, with_files};
use crate::compiler::read::{GlslDialect, Job, Language};

/// Each file that is included, with the line that first does so. Empty if the job is not Vulkan's GLSL.
pub(crate) fn reached_includes(job: &Job) -> Vec<(PathBuf, Location)> {
    if job.language() != Some(Language::Glsl) || job.glsl != GlslDialect::Vulkan {
        return Vec::new();
    }
    let outcome = with_files(job, |files| {
        let lines = files.lines(0).map_err(|error| vec![error])?;
        let version = lines.iter().find_map(|line| match &line[..] {
            [hash, name, number, ..] if hash.is("#") && name.is("version") => Some(&*number.text),
            _ => None,
        });
        let predefined = [("__VERSION__", version.unwrap_or("450")), ("VULKAN", "100"), ("GL_SPIRV", "100")];
        preprocess(files, 0, &predefined).map_err(|error| vec![error])
    });
    outcome.includes
}
