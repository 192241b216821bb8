//! From source files to SPIR-V, through `glslc`, `spirv-as` and `spirv-opt`.

use std::collections::{BTreeMap, HashMap};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fmt, fs};

use super::words;
use crate::tools;

/// One of the forms that a shader's SPIR-V can take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Flavor {
    /// The minor version of SPIR-V. Assembly is always 1.5, and what glslc cannot write for this one is 1.3.
    pub minor: u8,
    /// Whether it has names and lines.
    pub debug: bool,
    /// Whether it has been through `spirv-opt -O`.
    pub optimised: bool,
}

impl Flavor {
    /// What a compiler gives when asked for nothing but debug information.
    pub const PLAIN: Self = Self { minor: 3, debug: true, optimised: false };

    /// Each version once, with every mix of debug information and optimisation among them.
    pub const ALL: [Self; 7] = [
        Self::PLAIN,
        Self { minor: 0, debug: true, optimised: false },
        Self { minor: 1, debug: false, optimised: true },
        Self { minor: 2, debug: true, optimised: false },
        Self { minor: 4, debug: true, optimised: true },
        Self { minor: 5, debug: false, optimised: false },
        Self { minor: 6, debug: true, optimised: false },
    ];

    /// Optimises and strips a module as this flavor asks.
    pub fn finish(self, module: Vec<u32>) -> Result<Vec<u32>, String> {
        if self.debug && !self.optimised {
            return Ok(module);
        }
        let mut command = Command::new("spirv-opt");
        command.args(["--skip-validation", "--preserve-bindings", "--preserve-spec-constants", "-", "-o", "-"]);
        command.args(self.optimised.then_some("-O")).args((!self.debug).then_some("--strip-debug"));
        tools::pipe(&mut command, bytemuck::cast_slice(&module)).map(|bytes| words(&bytes))
    }
}

impl fmt::Display for Flavor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let optimised = if self.optimised { "-optimised" } else { "" };
        let stripped = if self.debug { "" } else { "-stripped" };
        write!(f, "spv1.{}{optimised}{stripped}", self.minor)
    }
}

/// The SPIR-V of each file: GLSL, `.hlsl`, `.spv`, or assembly named `.spvasm` or `*.asm.*`.
pub fn compile(paths: &[PathBuf], flavor: Flavor) -> Vec<Result<Vec<u32>, String>> {
    let compiled: HashMap<&Path, Vec<u32>> =
        tools::parallel_map(&batches(paths), |batch| glslc(batch, flavor.minor).0).into_iter().flatten().collect();
    tools::parallel_map(paths, |path| {
        let module = match (language(path), compiled.get(path.as_path())) {
            (_, Some(module)) => module.clone(),
            (Language::Binary, _) => words(&read(path)?),
            (Language::Assembly, _) => assemble(&read(path)?)?,
            // Alone, so that the complaint is this file's, and at a version that has all of GLSL and HLSL.
            _ => match glslc(&[path], if is_mesh_or_rays(path) { 5 } else { 3 }) {
                (_, Err(complaint)) => return Err(complaint),
                (mut modules, Ok(())) => modules.pop().ok_or("glslc wrote nothing")?.1,
            },
        };
        flavor.finish(module)
    })
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Language {
    Glsl,
    Hlsl,
    Assembly,
    Binary,
}

fn language(path: &Path) -> Language {
    match path.extension().and_then(OsStr::to_str) {
        Some("spv") => Language::Binary,
        Some("spvasm") => Language::Assembly,
        Some("hlsl") => Language::Hlsl,
        _ if path.file_name().is_some_and(|name| name.to_string_lossy().contains(".asm.")) => Language::Assembly,
        _ => Language::Glsl,
    }
}

fn read(path: &Path) -> Result<Vec<u8>, String> {
    fs::read(path).map_err(|error| format!("{}: {error}", path.display()))
}

fn assemble(text: &[u8]) -> Result<Vec<u32>, String> {
    // What is valid differs between versions, so the one in a disassembler's header is kept.
    let header = String::from_utf8_lossy(text);
    let version = header.lines().find_map(|line| line.strip_prefix("; Version: ")).unwrap_or("1.5");
    let arguments = ["--target-env", &format!("spv{}", version.trim()), "-", "-o", "-"];
    tools::pipe(Command::new("spirv-as").args(arguments), text).map(|bytes| words(&bytes))
}

/// glslc names each output after its input, so files of one name go in different batches.
fn batches(paths: &[PathBuf]) -> Vec<Vec<&Path>> {
    let mut seen = HashMap::new();
    let mut batches = BTreeMap::<_, Vec<&Path>>::new();
    for path in paths.iter().filter(|path| matches!(language(path), Language::Glsl | Language::Hlsl)) {
        let namesakes = seen.entry(output_name(path)).or_insert(0);
        batches.entry((language(path), *namesakes)).or_default().push(path);
        *namesakes += 1;
    }
    batches.into_values().collect()
}

/// What glslc puts before `.spv`. `x.frag.hlsl` gives `x.frag`, as `x.frag` does, and `x.mesh` gives `x`.
fn output_name(path: &Path) -> &Path {
    let name =
        if language(path) == Language::Hlsl || is_mesh_or_rays(path) { path.file_stem() } else { path.file_name() };
    Path::new(name.unwrap_or_default())
}

fn is_mesh_or_rays(path: &Path) -> bool {
    let extensions = ["task", "mesh", "rgen", "rahit", "rchit", "rmiss", "rint", "rcall"];
    path.extension().is_some_and(|own| extensions.iter().any(|&extension| own == extension))
}

type Compiled<'a> = Vec<(&'a Path, Vec<u32>)>;

/// Compiles files of one language. Returns those that compile, and the complaint about the rest.
fn glslc<'a>(paths: &[&'a Path], minor: u8) -> (Compiled<'a>, Result<(), String>) {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let vulkan = [0, 1, 1, 1, 2, 2, 3][usize::from(minor)];
    let mut command = Command::new("glslc");
    command.current_dir(&folder).args(["-c", "-g", "-w", "-fauto-map-locations", "-fauto-bind-uniforms"]);
    command.args([format!("--target-env=vulkan1.{vulkan}"), format!("--target-spv=spv1.{minor}")]);
    let mut outputs = Vec::new();
    for path in paths {
        let name = output_name(path);
        if language(path) == Language::Hlsl {
            command.args(["-xhlsl", "-fhlsl-offsets", "-fhlsl-functionality1"]);
            command.arg(format!("-fshader-stage={}", name.extension().unwrap_or_default().display()));
        }
        command.arg(std::path::absolute(path).expect("a path that is not empty"));
        outputs.push(folder.path().join(format!("{}.spv", name.display())));
    }
    let result = tools::pipe(&mut command, &[]).map(drop);
    let modules = paths.iter().zip(outputs).filter_map(|(&path, output)| Some((path, words(&fs::read(output).ok()?))));
    (modules.filter(|(_, module)| !module.is_empty()).collect(), result)
}
