//! Finds the cases, translates each in all its forms, and reports the failures.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs};

use shaderx::compiler::driver::{self, Job};
use shaderx::compiler::model::Program;
use shaderx::compiler::{self, Module, Options};
use shaderx_tests::shader::{self, Failure, Shader};
use shaderx_tests::spirv::{self, Flavor};
use shaderx_tests::tools::parallel_map;
use shaderx_tests::verdict::{self, Verdict};

pub fn folder(kind: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("cases").join(kind)
}

/// Where a failing test leaves its inputs and outputs.
pub fn failures() -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("failures");
    fs::create_dir_all(&folder).unwrap();
    folder
}

/// The shaders in a folder of cases.
pub fn all(kind: &str) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder(kind)).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension != "json" && extension != "tsv"));
    paths.sort();
    paths
}

/// Those that `CASE` selects.
pub fn selected(kind: &str) -> Vec<PathBuf> {
    let filter = env::var("CASE").unwrap_or_default();
    all(kind).into_iter().filter(|path| name(path).contains(&filter)).collect()
}

pub fn name(path: &Path) -> &str {
    path.file_name().unwrap().to_str().unwrap()
}

/// One case in one form.
pub struct Variant {
    pub shader: Shader,
    /// `None` where shaderx compiled the source itself.
    pub flavor: Option<Flavor>,
    pub program: Result<Program, Failure>,
    pub verdict: Verdict,
}

/// Each case through shaderx's own front end and in every flavor of SPIR-V, with `spirv-val` after
/// each pass and the validators on the output.
pub fn variants(paths: &[PathBuf]) -> Vec<Variant> {
    let mut inputs = Vec::new();
    for flavor in Flavor::ALL {
        let shaders = Shader::compile_all(paths, flavor).into_iter().map(Result::unwrap);
        inputs.extend(shaders.map(|shader| (shader.module(), shader, Some(flavor))));
    }
    let is_source = |shader: &&Shader| !name(&shader.path).ends_with(".spvasm");
    let sources: Vec<_> =
        inputs[..paths.len()].iter().map(|(_, shader, _)| shader).filter(is_source).cloned().collect();
    let jobs: Vec<_> = sources.iter().map(|shader| Job::new(&shader.path)).collect();
    let outcomes = driver::compile(&jobs).into_iter().zip(sources);
    inputs.extend(outcomes.map(|(outcome, shader)| (shader::guard(|| outcome.module), shader, None)));

    let programs = parallel_map(&inputs, |(module, ..)| translate_checking_passes(module.clone()?));
    let codes: Vec<_> = programs.iter().map(|program| program.as_ref().map(|program| &program.code[0])).collect();
    let verdicts = verdict::judge(&codes);
    let parts = inputs.into_iter().zip(programs).zip(verdicts);
    parts.map(|(((_, shader, flavor), program), verdict)| Variant { shader, flavor, program, verdict }).collect()
}

fn translate_checking_passes(module: Module) -> Result<Program, Failure> {
    let options = Options::default();
    shader::guard(|| Ok(spirv::validate_passes(&module, &options)))?.map_err(Failure::Fault)?;
    shader::guard(|| compiler::translate(&[module], &shader::all_targets()))
}

/// The failures of one test. Each case and subject shows one in full, and only names the rest.
#[derive(Default)]
pub struct Report {
    failures: BTreeMap<(String, String), (String, Vec<String>)>,
}

impl Report {
    pub fn check(&mut self, variant: &Variant, subject: impl ToString, outcome: Result<(), String>) {
        let program = variant.program.as_ref().ok();
        self.check_shader(&variant.shader, variant.flavor, program, subject, outcome);
    }

    pub fn check_shader(
        &mut self,
        shader: &Shader,
        flavor: Option<Flavor>,
        program: Option<&Program>,
        subject: impl ToString,
        outcome: Result<(), String>,
    ) {
        let Err(error) = outcome else { return };
        let (case, form) = (name(&shader.path), flavor.map_or("source".to_owned(), |flavor| flavor.to_string()));
        let (_, forms) = self.failures.entry((case.to_owned(), subject.to_string())).or_insert_with(|| {
            let stem = failures().join(format!("{case}.{form}"));
            shader.save(program.map(|program| &program.code[0]), &stem).unwrap();
            let excerpt: Vec<_> = error.lines().take(14).collect();
            (format!("{}\n    see {}.*", excerpt.join("\n    "), stem.display()), Vec::new())
        });
        forms.push(form);
    }

    pub fn finish(self) {
        for ((case, subject), (error, forms)) in &self.failures {
            println!("{case}: {subject} ({})\n    {error}\n", forms.join(", "));
        }
        assert!(self.failures.is_empty(), "{} failures; CASE=name runs one case", self.failures.len());
    }
}
