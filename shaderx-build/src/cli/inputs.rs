//! The shaders that the arguments of `compile` name, and where their outputs go.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use shaderx::compiler::driver::{FileName, Language};
use shaderx::compiler::{Diagnostic, Location};

use crate::discover::{self, Shader};
use crate::plan;
use crate::settings::Settings;

pub struct Input {
    pub path: PathBuf,
    /// The path of its outputs, without their last extension.
    pub output: PathBuf,
    /// The argument that it was found in, if that is a folder.
    pub folder: Option<PathBuf>,
}

/// The files of each program. What is wrong with an argument is added to `errors`.
pub fn programs(
    arguments: &[PathBuf],
    out_dir: &Path,
    settings: &Settings,
    errors: &mut Vec<Diagnostic>,
) -> Vec<Vec<Input>> {
    let mut shaders = Vec::new();
    let mut outputs = BTreeMap::new();
    for argument in arguments {
        let is_folder = argument.is_dir();
        for (shader, relative) in find(argument, out_dir, settings).unwrap_or_else(|error| {
            errors.push(error);
            Vec::new()
        }) {
            let folder = Path::new(&shader.path).ancestors().nth(relative.iter().count()).filter(|_| is_folder);
            outputs.entry(shader.path.clone()).or_insert_with(|| (out_dir.join(relative), folder.map(Path::to_owned)));
            shaders.push(shader);
        }
    }
    plan::exclude(&mut shaders, &settings.exclude, errors);
    discover::mark_products(&mut shaders);

    // SPIR-V beside its source is linked with its own kind.
    let (products, sources): (Vec<_>, Vec<_>) = shaders.into_iter().partition(|shader| shader.is_product);
    let input = |shader: Shader| {
        let (output, folder) = outputs[&shader.path].clone();
        Input { path: shader.path.into(), output, folder }
    };
    let groups = [sources, products].into_iter().flat_map(|shaders| discover::group(shaders).into_values());
    let mut programs: Vec<Vec<Input>> = groups.map(|files| files.into_iter().map(input).collect()).collect();
    drop_collisions(&mut programs, errors);
    programs
}

/// Each shader that one argument stands for, with its path under the output folder.
fn find(argument: &Path, out_dir: &Path, settings: &Settings) -> Result<Vec<(Shader, PathBuf)>, Diagnostic> {
    let error = |message: &str| Diagnostic::new(message).at(Location::in_file(argument));
    let text =
        argument.to_str().ok_or_else(|| error("the name is not valid UTF-8"))?.replace(std::path::MAIN_SEPARATOR, "/");
    let text = text.trim_start_matches("./");
    if !argument.is_dir() {
        argument.metadata().map_err(|cause| error(&format!("cannot read the file: {cause}")))?;
        FileName::of_shader(argument)?;
        let name = PathBuf::from(argument.file_name().unwrap_or_default());
        return Ok(Shader::new(text.to_owned()).map(|shader| (shader, name)).into_iter().collect());
    }
    let folder = if text == "." { "" } else { text.strip_suffix('/').filter(|rest| !rest.is_empty()).unwrap_or(text) };
    let mut shaders = discover::scan(Path::new("."), folder, Some(out_dir))?;
    let is_earlier_output = |shader: &Shader| shader.is_product && shader.language == Language::Wgsl;
    shaders.retain(|shader| !is_earlier_output(shader) && !settings.job(&shader.path).is_include_only());
    if shaders.is_empty() {
        return Err(error("the folder holds no shaders"));
    }
    let relative = |shader: &Shader| PathBuf::from(shader.path[folder.len()..].trim_start_matches('/'));
    Ok(shaders.into_iter().map(|shader| (shader.clone(), relative(&shader))).collect())
}

/// Drops each file whose output would replace another's output, or an input.
fn drop_collisions(programs: &mut Vec<Vec<Input>>, errors: &mut Vec<Diagnostic>) {
    let is_wgsl = |input: &&Input| input.path.extension().is_some_and(|extension| extension == "wgsl");
    let sources: BTreeSet<_> =
        programs.iter().flatten().filter(is_wgsl).filter_map(|input| input.path.canonicalize().ok()).collect();
    let mut owners: BTreeMap<PathBuf, PathBuf> = BTreeMap::new();
    for files in programs.iter_mut() {
        files.retain(|input| {
            let wgsl = input.output_with("wgsl");
            let owner = owners.entry(input.output.clone()).or_insert_with(|| input.path.clone());
            let problem = if *owner != input.path {
                format!("its output would replace that of {}", owner.display())
            } else if !sources.is_empty() && wgsl.canonicalize().is_ok_and(|path| sources.contains(&path)) {
                format!("its output would replace the input {}", wgsl.display())
            } else {
                return true;
            };
            let error = Diagnostic::new(problem).at(Location::in_file(&input.path));
            errors.push(error.help("pass a folder that holds both, or compile them with different --out-dir"));
            false
        });
    }
    programs.retain(|files| !files.is_empty());
}

impl Input {
    pub fn output_with(&self, extension: &str) -> PathBuf {
        let mut path = self.output.clone().into_os_string();
        path.extend([".", extension].map(std::ffi::OsStr::new));
        path.into()
    }
}
