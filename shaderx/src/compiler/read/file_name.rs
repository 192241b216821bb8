//! What a file's name says about it.

use std::path::Path;

use crate::compiler::model::Stage;
use crate::compiler::{Diagnostic, Location};

/// A language that shaderx reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Language {
    /// GLSL, for Vulkan or for OpenGL.
    Glsl,
    /// HLSL.
    Hlsl,
    /// Slang.
    Slang,
    /// A SPIR-V binary.
    Spirv,
    /// WESL, which is WGSL with `import` and `@if`.
    Wesl,
    /// WGSL.
    Wgsl,
}

impl Language {
    /// Whether it goes through shaderc or `slangc`.
    pub fn needs_outside_compiler(self) -> bool {
        matches!(self, Self::Glsl | Self::Hlsl | Self::Slang)
    }

    /// Whether it takes defines and includes.
    pub fn has_preprocessor(self) -> bool {
        self != Self::Spirv
    }
}

/// The parts of a shader file's name, such as `lit.vert.hlsl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FileName<'a> {
    /// What comes before the stage and the language.
    pub stem: &'a str,
    /// The language.
    pub language: Language,
    /// The stage, if the name has one.
    pub stage: Option<Stage>,
}

impl<'a> FileName<'a> {
    /// Takes a path's last part apart, whatever the case of its extensions. Files that are only
    /// for including, such as `.glsl` without a stage, are not shaders and give `None`.
    pub fn of(path: &'a Path) -> Option<Self> {
        let name = path.file_name()?.to_str()?;
        let (front, extension) = name.rsplit_once('.')?;
        let (language, rest) = match extension.to_ascii_lowercase().as_str() {
            "glsl" => (Language::Glsl, front),
            "hlsl" => (Language::Hlsl, front),
            "slang" => (Language::Slang, front),
            "spv" => (Language::Spirv, front),
            "wesl" => (Language::Wesl, front),
            "wgsl" => (Language::Wgsl, front),
            _ => (Language::Glsl, name),
        };
        match rest.rsplit_once('.').and_then(|(stem, extension)| Some((stem, stage_of(extension, language)?))) {
            Some((stem, stage)) => Some(Self { stem, language, stage: Some(stage) }),
            None => (language != Language::Glsl).then_some(Self { stem: rest, language, stage: None }),
        }
    }

    /// Like [`Self::of`], for a file that is meant to be a shader.
    ///
    /// # Errors
    /// If its name is not a shader's.
    pub fn of_shader(path: &'a Path) -> Result<Self, Diagnostic> {
        const HELP: &str = "end it in .vert, .frag or .comp (which .glsl, .hlsl or .spv may follow), \
            in .vs, .fs, .vsh or .fsh, or in .hlsl, .slang, .spv, .wesl or .wgsl";
        Self::of(path)
            .ok_or_else(|| Diagnostic::new("the file's name is not a shader's").at(Location::in_file(path)).help(HELP))
    }

    pub(crate) fn may_be_include_only(&self) -> bool {
        self.stage.is_none() && matches!(self.language, Language::Hlsl | Language::Slang)
    }
}

fn stage_of(extension: &str, language: Language) -> Option<Stage> {
    // OpenGL's extensions are GLSL's alone: `blur.vs.hlsl` has the stem `blur.vs`.
    let is_glsl = language == Language::Glsl;
    Some(match extension.to_ascii_lowercase().as_str() {
        "vert" => Stage::Vertex,
        "frag" => Stage::Fragment,
        "comp" => Stage::Compute,
        "tesc" => Stage::TessellationControl,
        "tese" => Stage::TessellationEvaluation,
        "geom" => Stage::Geometry,
        "task" => Stage::Task,
        "mesh" => Stage::Mesh,
        "rgen" => Stage::RayGeneration,
        "rahit" => Stage::AnyHit,
        "rchit" => Stage::ClosestHit,
        "rmiss" => Stage::Miss,
        "rint" => Stage::Intersection,
        "rcall" => Stage::Callable,
        "vs" | "vsh" if is_glsl => Stage::Vertex,
        "fs" | "fsh" if is_glsl => Stage::Fragment,
        "gs" | "gsh" if is_glsl => Stage::Geometry,
        "tcs" if is_glsl => Stage::TessellationControl,
        "tes" if is_glsl => Stage::TessellationEvaluation,
        _ => return None,
    })
}
