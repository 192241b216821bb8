//! Generates Rust for each program under `$SHADERS`, for whichever targets take it.
//!
//! `shaderx_build::build()` stops at a refusal, where this must go on and count.

mod choices;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs};

use shaderx::compiler::driver::{self, FileName, Job, Language};
use shaderx::compiler::model::{Program, Stage};
use shaderx::compiler::{self, Diagnostic, Options, Target};
use shaderx_build::codegen::{self, ProgramInput};

fn main() {
    let folder = env::var_os("SHADERS").map_or_else(|| "../cases/graphics".into(), PathBuf::from);
    let folder = folder.canonicalize().expect("SHADERS is the absolute path of a folder");
    println!("cargo::rerun-if-env-changed=SHADERS\ncargo::rerun-if-changed={}", folder.display());
    let out_dir = PathBuf::from(env::var_os("OUT_DIR").unwrap());

    let mut programs = BTreeMap::new();
    find_programs(&folder, &mut programs);
    let jobs: Vec<_> = programs.values().flatten().map(Job::new).collect();
    let mut outcomes = driver::compile(&jobs).into_iter();
    let (mut written, mut interfaces) = (Vec::new(), Vec::new());
    for (index, files) in programs.values().enumerate() {
        let modules: Vec<_> = outcomes.by_ref().take(files.len()).map(|outcome| outcome.module).collect();
        let modules: Result<Vec<_>, _> = modules.into_iter().collect();
        let translated = modules.and_then(|modules| compiler::translate(&modules, &Options::default()));
        let generated = translated.map_err(|mut errors| errors.remove(0)).and_then(|mut program| {
            let refusal = take_refusal(&mut program, Target::Wgsl);
            take_refusal(&mut program, Target::Msl);
            written.push(generate(&out_dir, &format!("all/p{index}"), &program)?);
            refusal.map_or(Ok(program.interface), Err)
        });
        interfaces.push(generated);
    }
    codegen::write_index(&out_dir, &written).unwrap();

    let mut cases = String::new();
    for (index, (files, interface)) in programs.values().zip(interfaces).enumerate() {
        let pipelines = match interface {
            Ok(interface) => {
                format!("Ok(vec![{}])", choices::pipelines(&out_dir, &format!("all/p{index}"), &interface))
            }
            Err(error) => format!("Err({:?})", error.message),
        };
        cases += &format!("Case {{ files: &{files:?}, pipelines: {pipelines} }},\n");
    }
    fs::write(out_dir.join("cases.rs"), format!("vec![\n{cases}]")).unwrap();
}

/// Groups vertex and fragment files by stem. Any other file is a program of its own.
fn find_programs(folder: &Path, programs: &mut BTreeMap<(PathBuf, bool), Vec<PathBuf>>) {
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    for path in paths {
        if path.is_dir() {
            find_programs(&path, programs);
        } else if let Some(FileName { stem, stage: Some(stage), language }) = FileName::of(&path)
            && stage.is_portable()
        {
            let key = (folder.join(format!("{stem}.{language:?}")), stage == Stage::Compute);
            programs.entry(key).or_default().push(path.clone());
        } else if let Some(FileName {
            stage: None,
            language: Language::Wesl | Language::Wgsl | Language::Hlsl | Language::Slang,
            ..
        }) = FileName::of(&path)
        {
            programs.insert((path.clone(), false), vec![path]);
        }
    }
}

/// Drops a target that refused any of the modules, and returns why it did.
fn take_refusal(program: &mut Program, target: Target) -> Option<Diagnostic> {
    let refusal = program.code.iter().find_map(|code| match target {
        Target::Wgsl => code.wgsl.as_ref()?.as_ref().err().cloned(),
        Target::Msl => code.msl.as_ref()?.as_ref().err().cloned(),
        _ => panic!("this check does not know the target {target}"),
    })?;
    for code in &mut program.code {
        match target {
            Target::Wgsl => code.wgsl = None,
            Target::Msl => code.msl = None,
            _ => panic!("this check does not know the target {target}"),
        }
    }
    Some(refusal)
}

fn generate(out_dir: &Path, path: &str, program: &Program) -> Result<codegen::Written, Diagnostic> {
    codegen::write_program(out_dir, &ProgramInput::plain(path, program))
}
