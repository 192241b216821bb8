//! A request to read one file, and what becomes of it.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{FileName, Generated, Language, lexer};
use crate::compiler::model::Stage;
use crate::compiler::system::files::{Dependency, read_bytes, read_text};
use crate::compiler::system::limits;
use crate::compiler::{Diagnostic, Location};

/// What the macros that name the target start with.
pub(crate) const TARGET_MACROS: &str = "SHADERX_TARGET_";

/// One source file to compile. Its extensions give its language and stage.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "hot-reload", derive(serde::Deserialize))]
pub struct Job {
    /// The file.
    pub path: PathBuf,
    /// Where `#include` looks, after the including file's folder.
    #[serde(default, skip_serializing_if = "is_default")]
    pub include_dirs: Vec<PathBuf>,
    /// The folder of each library, which `#include <name/file>` looks in.
    #[serde(default, skip_serializing_if = "is_default")]
    pub libraries: BTreeMap<String, PathBuf>,
    /// The files that the build script made, which `#include` finds as if they were in the package.
    #[serde(default, skip_serializing_if = "is_default")]
    pub generated: Option<Generated>,
    /// The folder of shaders that holds a WESL file, which is what `package::` stands for there.
    #[serde(default, skip_serializing_if = "is_default")]
    pub folder: Option<PathBuf>,
    /// Preprocessor definitions.
    #[serde(default, skip_serializing_if = "is_default")]
    pub defines: BTreeMap<String, String>,
    /// For a WESL file, the defines that stand for a variant's values, each with that variant's own define.
    #[serde(default, skip_serializing_if = "is_default")]
    pub variant_values: BTreeMap<String, String>,
    /// The functions of an HLSL or Slang file that are entry points. If there are none here,
    /// attributes, semantics and conventional names tell.
    #[serde(default, skip_serializing_if = "is_default")]
    pub entry_points: BTreeMap<String, Stage>,
    /// How many seconds an outside compiler may take, in place of what [`limits`] gives.
    #[serde(default, skip_serializing_if = "is_default")]
    pub time_limit: Option<u32>,
    /// How HLSL and Slang store a matrix that does not say.
    #[serde(default, skip_serializing_if = "is_default")]
    pub matrix_order: MatrixOrder,
    /// Where HLSL and Slang put the members of a buffer.
    #[serde(default, skip_serializing_if = "is_default")]
    pub packing: Packing,
    /// Which API's GLSL the file is written in.
    #[serde(default, skip_serializing_if = "is_default")]
    pub glsl: GlslDialect,
    /// Leaves the clip-space depth of OpenGL's GLSL as it is, since it already runs from 0.
    #[serde(default, skip_serializing_if = "is_default")]
    pub depth_from_zero: bool,
}

/// Generated code holds each job for hot reload, and most of its fields are not set.
fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// The API that a GLSL shader is written for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum GlslDialect {
    /// Vulkan.
    #[default]
    Vulkan,
    /// OpenGL, OpenGL ES and WebGL.
    Opengl,
}

/// How HLSL and Slang store a matrix that is declared with neither `row_major` nor `column_major`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum MatrixOrder {
    /// Column by column, as DXC and `slangc` do unless told otherwise.
    #[default]
    ColumnMajor,
    /// Row by row, as with DXC's `-Zpr`.
    RowMajor,
}

/// The rules by which HLSL and Slang place the members of a buffer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Packing {
    /// std140 and std430. In HLSL a vector may also follow a scalar closely, as DXC has it.
    #[default]
    Vulkan,
    /// What Direct3D does, as with `-fvk-use-dx-layout`.
    Direct3d,
    /// No padding but to align each scalar, as with `-fvk-use-scalar-layout`.
    Scalar,
}

/// What became of a [`Job`].
#[derive(Clone, Debug)]
pub struct Outcome<T> {
    /// The module, or what is wrong with the source.
    pub module: Result<T, Vec<Diagnostic>>,
    /// Every file that the result depends on, the source itself included.
    pub dependencies: Vec<Dependency>,
    /// Whether one of those files mentions a `SHADERX_TARGET_*` macro.
    pub asks_for_target: bool,
    /// What compiles, but is probably not as it was meant.
    pub warnings: Vec<Diagnostic>,
    /// Each included file, with the line that first names it.
    pub includes: Vec<(PathBuf, Location)>,
}

impl Job {
    /// A job for this file, with nothing else set.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), ..Self::default() }
    }

    /// The file's language, if its name is a shader's.
    pub fn language(&self) -> Option<Language> {
        FileName::of(&self.path).map(|name| name.language)
    }

    /// Where the file really is that has this place in the package.
    pub(crate) fn locate(&self, place: PathBuf) -> PathBuf {
        match &self.generated {
            Some(generated) => generated.locate(place),
            None => place,
        }
    }

    pub(crate) fn time_limit(&self) -> Duration {
        let default = if self.language() == Some(Language::Glsl) { limits::GLSL_SECONDS } else { limits::SECONDS };
        Duration::from_secs(self.time_limit.unwrap_or(default).into())
    }

    /// Refuses a definition that would not stay one line of the preprocessor's.
    pub(crate) fn check_defines(&self) -> Result<(), Diagnostic> {
        for (name, value) in &self.defines {
            if !lexer::is_identifier(name) {
                return Err(Diagnostic::new(format!("the name of the define {name:?} is not an identifier")));
            }
            if value.contains(char::is_control) || value.ends_with('\\') || value.contains("/*") {
                return Err(Diagnostic::new(format!("the value of the define `{name}` is not one line of code")));
            }
        }
        Ok(())
    }
}

impl<T> Outcome<T> {
    /// An outcome that depends on no file yet.
    pub fn new(module: Result<T, Vec<Diagnostic>>) -> Self {
        Self { module, dependencies: Vec::new(), asks_for_target: false, warnings: Vec::new(), includes: Vec::new() }
    }

    pub(crate) fn failed(error: Diagnostic) -> Self {
        Self::new(Err(vec![error]))
    }

    pub(crate) fn and_then<U>(self, step: impl FnOnce(T) -> Result<U, Vec<Diagnostic>>) -> Outcome<U> {
        self.and_read(|module| Outcome::new(step(module)))
    }

    /// Goes on with a step that reads further files.
    pub(crate) fn and_read<U>(mut self, step: impl FnOnce(T) -> Outcome<U>) -> Outcome<U> {
        let mut next = self.module.map_or_else(|errors| Outcome::new(Err(errors)), step);
        self.dependencies.append(&mut next.dependencies);
        self.warnings.append(&mut next.warnings);
        self.includes.append(&mut next.includes);
        let Self { dependencies, warnings, includes, .. } = self;
        let asks_for_target = self.asks_for_target || next.asks_for_target;
        Outcome { module: next.module, dependencies, asks_for_target, warnings, includes }
    }
}

/// Whether a text may test for a target. A wrong yes only costs a second compile.
pub(crate) fn asks_for_target(text: &str) -> bool {
    text.contains(TARGET_MACROS)
}

/// Reads the file that a job names.
pub(crate) fn read_shader(path: &Path) -> Outcome<String> {
    let text = read_text(path);
    let asks_for_target = text.as_ref().is_ok_and(|text| asks_for_target(text));
    Outcome { asks_for_target, ..outcome_of_reading(path, text) }
}

pub(crate) fn read_binary(path: &Path) -> Outcome<Vec<u8>> {
    outcome_of_reading(path, read_bytes(path))
}

fn outcome_of_reading<T: AsRef<[u8]>>(path: &Path, contents: io::Result<T>) -> Outcome<T> {
    let dependency = match &contents {
        Ok(contents) => Dependency::holding(path, Some(contents.as_ref())),
        Err(_) => Dependency::on(path),
    };
    let module = match contents {
        Ok(contents) if contents.as_ref().trim_ascii().is_empty() => Err("the file is empty".to_owned()),
        Ok(contents) => Ok(contents),
        Err(error) => Err(format!("cannot read the file: {error}")),
    };
    let module = module.map_err(|message| vec![Diagnostic::new(message).at(Location::in_file(path))]);
    Outcome { dependencies: vec![dependency], ..Outcome::new(module) }
}
