//! Turns source files into modules.

mod binary;
mod blueprint;
mod digest;
mod entry_points;
mod file_name;
mod glslang;
pub mod limits;
mod merge;
mod outline;
mod parallel;
mod recipe;
mod slang;
mod source;
mod syntax;
mod tool;
pub(super) mod wgsl;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

pub use self::binary::Binary;
pub use self::blueprint::{Blueprint, Places};
pub use self::digest::Digest;
pub use self::file_name::{FileName, Language};
pub use self::outline::Outline;
#[cfg(feature = "hot-reload")]
pub(crate) use self::parallel::compiler_thread;
pub use self::parallel::parallel_map;
pub use self::recipe::{Loaded, Recipe};
pub use self::source::{Dependency, read_text, stamp};
use super::model::Stage;
use super::{Diagnostic, Location, Module};

/// One source file to compile. Its extensions give its language and stage.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Job {
    /// The file.
    pub path: PathBuf,
    /// Where `#include` looks, after the including file's folder.
    pub include_dirs: Vec<PathBuf>,
    /// The folder of each library, which `#include <name/file>` looks in.
    pub libraries: BTreeMap<String, PathBuf>,
    /// Preprocessor definitions.
    pub defines: BTreeMap<String, String>,
    /// The functions of an HLSL or Slang file that are entry points. If there are none here,
    /// attributes, semantics and conventional names tell.
    pub entry_points: BTreeMap<String, Stage>,
    /// How many seconds an outside compiler may take, in place of what [`limits`] gives.
    pub time_limit: Option<u32>,
}

/// What became of a [`Job`].
#[derive(Clone, Debug)]
pub struct Outcome<T = Module> {
    /// The module, or what is wrong with the source.
    pub module: Result<T, Vec<Diagnostic>>,
    /// Every file that the result depends on, the source itself included.
    pub dependencies: Vec<Dependency>,
    /// Whether one of those files mentions a `SHADERX_TARGET_*` macro.
    pub asks_for_target: bool,
}

/// Compiles the jobs on all cores. The outcomes are in the jobs' order.
pub fn compile(jobs: &[Job]) -> Vec<Outcome> {
    compile_with(jobs, &to_spirv)
}

/// Something that stands in for [`to_spirv`], such as a store of its earlier results.
pub type SpirvSource<'a> = &'a dyn Fn(&[&Job]) -> Vec<Outcome<Binary>>;

/// Like [`compile`], but asks `spirv` for whatever needs an outside compiler.
pub fn compile_with(jobs: &[Job], spirv: SpirvSource<'_>) -> Vec<Outcome> {
    let is_outside = |job: &Job| job.language().is_some_and(Language::needs_outside_compiler);
    let mut binaries = spirv(&jobs.iter().filter(|job| is_outside(job)).collect::<Vec<_>>()).into_iter();
    let pending = jobs.iter().map(|job| (job, is_outside(job).then(|| binaries.next()).flatten()));
    parallel_map(pending.collect(), |(job, binary)| match binary {
        Some(binary) => binary.and_then(|binary| binary.to_module(&job.path).map_err(|error| vec![error])),
        None => read_directly(&job.path),
    })
}

/// Runs the outside compilers on GLSL, HLSL and Slang jobs. The outcomes are in the jobs' order.
pub fn to_spirv(jobs: &[&Job]) -> Vec<Outcome<Binary>> {
    let is_slang = |job: &Job| job.language() == Some(Language::Slang);
    let (slang_jobs, glslang_jobs): (Vec<&Job>, Vec<&Job>) = jobs.iter().partition(|job| is_slang(job));
    let mut from_slang = parallel_map(slang_jobs, slang::compile).into_iter();
    let mut from_glslang = glslang::compile(&glslang_jobs).into_iter();
    jobs.iter().filter_map(|job| if is_slang(job) { from_slang.next() } else { from_glslang.next() }).collect()
}

/// The outside compiler of a language.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Compiler {
    /// Its program, unless it is linked in.
    pub path: Option<PathBuf>,
    /// What it says its version is.
    pub version: String,
}

impl Compiler {
    /// The environment variables that name the compilers' programs.
    pub const VARIABLES: [&str; 2] = [tool::GLSLC.variable, tool::SLANGC.variable];

    /// Finds the compiler that `language` needs, if it needs one and that is installed.
    pub fn of(language: Language) -> Option<Self> {
        match language {
            Language::Glsl | Language::Hlsl => glslang::identify(),
            Language::Slang => tool::SLANGC.identify(),
            Language::Spirv | Language::Wgsl => None,
        }
    }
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

    /// Whether the file is HLSL or Slang without entry points, which other files include or import.
    pub fn is_include_only(&self) -> bool {
        FileName::of(&self.path).is_some_and(|name| name.may_be_include_only())
            && self.entry_points.is_empty()
            && source::read_shader(&self.path).module.is_ok_and(|text| entry_points::has_none(&text))
    }

    fn time_limit(&self) -> Duration {
        let default = if self.language() == Some(Language::Glsl) { limits::GLSL_SECONDS } else { limits::SECONDS };
        Duration::from_secs(self.time_limit.unwrap_or(default).into())
    }

    /// Refuses a definition that would not stay one line of the preprocessor's.
    fn check_defines(&self) -> Result<(), Diagnostic> {
        for (name, value) in &self.defines {
            if !syntax::is_identifier(name) {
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
    fn failed(error: Diagnostic) -> Self {
        Self { module: Err(vec![error]), dependencies: Vec::new(), asks_for_target: false }
    }

    fn and_then<U>(self, step: impl FnOnce(T) -> Result<U, Vec<Diagnostic>>) -> Outcome<U> {
        let Self { module, dependencies, asks_for_target } = self;
        Outcome { module: module.and_then(step), dependencies, asks_for_target }
    }
}

/// Reads the languages that need no outside compiler.
fn read_directly(path: &Path) -> Outcome {
    match FileName::checked(path).map(|name| name.language) {
        Ok(Language::Wgsl) => source::read_shader(path).and_then(|text| Module::from_wgsl(&text, path)),
        Ok(_) => source::read_binary(path).and_then(|bytes| Module::from_spirv(&bytes, path).map_err(|e| vec![e])),
        Err(error) => Outcome::failed(error),
    }
}

fn in_file(path: &Path) -> Location {
    Location { path: path.to_owned(), line: None }
}

fn at_line(path: &Path, line: u32) -> Location {
    Location { path: path.to_owned(), line: Some(line) }
}
