//! Finds the `#include` lines that count, for a message about an included file.
//!
//! The copies for shaderc follow every `#include`, and glslang does not say which it has reached. So shaderx's own
//! preprocessor goes through the files, with the macros that glslang defines.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use super::unit::Unit;
use super::{backend, prepare};
use crate::compiler::Location;
use crate::compiler::lists::{CollectVec, sort_unique};
use crate::compiler::model::Stage;
use crate::compiler::read::includes::Files;
use crate::compiler::read::lexer::{self, Syntax};
use crate::compiler::read::preprocessor::{preprocess, with_files};
use crate::compiler::read::{GlslDialect, Job, Language, spirv};
use crate::compiler::system::digest::Digest;

/// Each file that is included, with the line that first does so. Empty if the job is not Vulkan's GLSL.
pub(crate) fn reached_includes(job: &Job) -> Vec<(PathBuf, Location)> {
    if job.language() != Some(Language::Glsl) || job.glsl != GlslDialect::Vulkan {
        return Vec::new();
    }
    let Ok(unit) = prepare(job, 0, &mut Files::default()).module else { return Vec::new() };
    let version = unit.version().unwrap_or(450).to_string();
    let macros = defined_by_glslang(unit);
    let mut predefined = vec![("__VERSION__", version.as_str()), ("VULKAN", "100")];
    for name in &macros {
        predefined.push((name, if name == "GL_SPIRV" { "100" } else { "1" }));
    }
    with_files(job, |files| preprocess(files, 0, &predefined).map_err(|error| vec![error])).includes
}

/// Those of the reserved macros in the unit's directives that the compiler defines. They stand for its extensions and
/// for the profile, and differ between its releases. So it is given a shader with a variable for each that it knows.
fn defined_by_glslang(mut unit: Unit) -> Vec<String> {
    // One warning in a header comes for every shader that includes it.
    static ANSWERS: Mutex<Vec<(Digest, Vec<String>)>> = Mutex::new(Vec::new());
    let names = reserved_macros(&unit);
    if names.is_empty() {
        return names;
    }
    let probe = names.iter().map(|name| format!("#ifdef {name}\nint has{name};\n#endif\n")).collect_vec();
    unit.tree.copies[1].text = probe.concat() + "void main() {}\n";
    // The other stages need more than an empty `main`.
    if !unit.stage.is_portable() {
        unit.stage = Stage::Vertex;
    }
    let question = Digest::of(&(&names, unit.stage, &unit.tree.version));
    let mut answers = ANSWERS.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, defined)) = answers.iter().find(|(asked, _)| *asked == question) {
        return defined.clone();
    }
    let defined =
        variables_of(&unit).iter().filter_map(|name| name.strip_prefix("has")).map(str::to_owned).collect_vec();
    answers.push((question, defined.clone()));
    defined
}

fn reserved_macros(unit: &Unit) -> Vec<String> {
    let mut names = Vec::new();
    for (_, text) in unit.files() {
        for directive in lexer::directives(text, Syntax::C) {
            if matches!(directive.name, "if" | "ifdef" | "ifndef" | "elif" | "define") {
                let words = directive.operands.iter().map(|token| token.text);
                names.extend(words.filter(|word| word.starts_with("GL_")).map(str::to_owned));
            }
        }
    }
    sort_unique(&mut names);
    names
}

/// The names of its global variables. None if it does not compile, as where there is no compiler.
fn variables_of(unit: &Unit) -> Vec<String> {
    let Some(Ok((binary, _))) = backend::compile(&[unit]).pop() else { return Vec::new() };
    let Ok(input) = spirv::read(&binary, unit.path()) else { return Vec::new() };
    input.module.globals.iter().map(|&variable| input.module.display_name(variable).to_owned()).collect_vec()
}
