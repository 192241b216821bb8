//! Puts SPIR-V through shaderx, and tells a refusal from a fault.

use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::{fmt, fs, io};

use shaderx::compiler::model::{Code, Msl, Program, Spirv, Wgsl};
use shaderx::compiler::{self, Diagnostic, Module, Options, Target};

use crate::spirv::{self, Flavor};

/// Why there is no output.
#[derive(Clone, Debug)]
pub enum Failure {
    /// shaderx said no.
    Refused(Diagnostic),
    /// It panicked or reported an internal error, or a judge rejected its output.
    Fault(String),
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        if diagnostic.message.contains("internal error") {
            return Self::Fault(diagnostic.to_string());
        }
        Self::Refused(diagnostic)
    }
}

impl From<Failure> for String {
    fn from(failure: Failure) -> Self {
        failure.to_string()
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Refused(diagnostic) => write!(f, "refused: {diagnostic}"),
            Self::Fault(fault) => f.write_str(fault),
        }
    }
}

/// Calls into shaderx, with a panic turned into a fault.
pub fn guard<T>(call: impl FnOnce() -> Result<T, Vec<Diagnostic>>) -> Result<T, Failure> {
    match panic::catch_unwind(AssertUnwindSafe(call)) {
        Ok(Ok(value)) => Ok(value),
        Ok(Err(diagnostics)) => {
            Err(diagnostics.into_iter().next().map_or(Failure::Fault("an empty list of errors".into()), Failure::from))
        }
        Err(payload) => {
            let text = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref().copied());
            Err(Failure::Fault(format!("panic: {}", text.unwrap_or_default())))
        }
    }
}

/// A file's SPIR-V.
#[derive(Clone, Debug)]
pub struct Shader {
    /// The file.
    pub path: PathBuf,
    /// Its words.
    pub spirv: Vec<u32>,
}

impl Shader {
    /// Compiles each file with the outside tools.
    pub fn compile_all(paths: &[PathBuf], flavor: Flavor) -> Vec<Result<Self, String>> {
        let modules = paths.iter().zip(spirv::compile(paths, flavor));
        modules.map(|(path, spirv)| Ok(Self { path: path.clone(), spirv: spirv? })).collect()
    }

    /// Compiles each `(file name, text)`.
    pub fn compile_texts(texts: &[(String, String)], flavor: Flavor) -> Vec<Result<Self, String>> {
        let folder = tempfile::tempdir().expect("a temporary folder");
        let write = |(name, text): &(String, String)| {
            let path = folder.path().join(name);
            fs::write(&path, text).expect("a writable temporary folder");
            path
        };
        Self::compile_all(&texts.iter().map(write).collect::<Vec<_>>(), flavor)
    }

    /// Has shaderx read it.
    pub fn module(&self) -> Result<Module, Failure> {
        guard(|| Module::from_spirv(bytemuck::cast_slice(&self.spirv), &self.path).map_err(|error| vec![error]))
    }

    /// Writes its assembly and what it was translated to, as `stem` with an extension for each.
    pub fn save(&self, code: Option<&Code>, stem: &Path) -> io::Result<()> {
        fs::create_dir_all(stem.parent().unwrap_or(stem))?;
        fs::write(stem.with_added_extension("spvasm"), spirv::disassemble(&self.spirv))?;
        code.map_or(Ok(()), |code| save_code(code, stem))
    }
}

/// Writes each target's text as `stem` with the target's extension.
pub fn save_code(code: &Code, stem: &Path) -> io::Result<()> {
    fs::create_dir_all(stem.parent().unwrap_or(stem))?;
    [("wgsl", Target::Wgsl), ("metal", Target::Msl)].into_iter().try_for_each(|(extension, target)| {
        text(code, target).map_or(Ok(()), |text| fs::write(stem.with_added_extension(extension), text))
    })
}

/// Links and translates the shaders of one program.
pub fn translate(shaders: &[Shader], options: &Options) -> Result<Program, Failure> {
    let modules = shaders.iter().map(Shader::module).collect::<Result<Vec<_>, _>>()?;
    guard(|| compiler::translate(&modules, options))
}

/// A module's WGSL.
pub fn wgsl(code: &Code) -> Result<&Wgsl, Failure> {
    output(code.wgsl.as_ref())
}

/// A module's Metal code.
pub fn msl(code: &Code) -> Result<&Msl, Failure> {
    output(code.msl.as_ref())
}

/// A module's SPIR-V.
pub fn spirv(code: &Code) -> Result<&Spirv, Failure> {
    output(code.spirv.as_ref())
}

/// A module's source text for one target.
pub fn text(code: &Code, target: Target) -> Result<&String, Failure> {
    match target {
        Target::Wgsl => wgsl(code).map(|wgsl| &wgsl.source),
        Target::Msl => msl(code).map(|msl| &msl.source),
        _ => panic!("the tests do not know the target {target}"),
    }
}

fn output<T>(code: Option<&Result<T, Diagnostic>>) -> Result<&T, Failure> {
    let code = code.ok_or_else(|| Failure::Fault("no output and no refusal".into()))?;
    code.as_ref().map_err(|diagnostic| diagnostic.clone().into())
}

/// The default options, with every target.
pub fn all_targets() -> Options {
    options(|it| it.targets = [Target::Wgsl, Target::Msl, Target::Spirv].into())
}

/// The default options, with a change.
pub fn options(change: impl FnOnce(&mut Options)) -> Options {
    let mut options = Options::default();
    change(&mut options);
    options
}
