//! Draws HLSL as shaderx translates it, beside the SPIR-V that DXC made of it.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs, io};

use shaderx::compiler::driver::{self, Job};
use shaderx::compiler::model::{Program, Role};
use shaderx::compiler::{self, Module, Options, Target};
use shaderx_tests::render::{self, Agreement};
use shaderx_tests::shader::{self, Failure, Shader};
use shaderx_tests::tools::parallel_map;
use shaderx_tests::{spirv, verdict};

const USAGE: &str = "\
usage: against-dxc FOLDER

Takes each HLSL file x.vert, x.frag or x.comp under FOLDER that has DXC's x.vert.spv and so on beside it.
Each stage is drawn with a generated partner: DXC's on Vulkan, and shaderx's as WGSL.";

fn main() -> io::Result<ExitCode> {
    let [folder] = &env::args_os().skip(1).map(PathBuf::from).collect::<Vec<_>>()[..] else {
        eprintln!("{USAGE}");
        return Ok(ExitCode::from(2));
    };
    let (copies, mut jobs, mut references) = (tempfile::tempdir()?, Vec::new(), Vec::new());
    for source in copy_folder(folder, copies.path())? {
        let (binary, copy) =
            (with_ending(&source, ".spv"), copies.path().join(source.strip_prefix(folder).unwrap_or(&source)));
        let has_stage = source.extension().is_some_and(|stage| stage == "vert" || stage == "frag" || stage == "comp");
        if has_stage && binary.exists() {
            jobs.push(Job::new(with_ending(&copy, ".hlsl")));
            fs::rename(&copy, with_ending(&copy, ".hlsl"))?;
            references.push(vec![Shader { spirv: spirv::words(&fs::read(&binary)?), path: binary }]);
        }
    }
    render::add_partners(&mut references);
    let pairs: Vec<_> = driver::compile(&jobs).into_iter().map(|outcome| outcome.module).zip(&references).collect();
    let programs = parallel_map(&pairs, |(module, shaders)| translate(shader::guard(|| module.clone())?, shaders));
    let verdicts = verdict::judge(&programs.iter().map(|own| own.as_ref().map(|own| &own.code[0])).collect::<Vec<_>>());

    for target in [Target::Msl, Target::Wgsl] {
        for (shaders, verdict) in references.iter().zip(&verdicts) {
            if let Err(failure) = &verdict[&target] {
                println!(
                    "{target}: {}: {}",
                    shaders[0].path.display(),
                    failure.to_string().lines().next().unwrap_or("")
                );
            }
        }
        println!("{target}: {} of {} valid", verdicts.iter().filter(|own| own[&target].is_ok()).count(), jobs.len());
    }
    let mut drawn = Vec::new();
    for ((shaders, program), verdict) in references.iter().zip(&programs).zip(&verdicts) {
        if has_sparse_loads(&shaders[0]) {
            println!("not drawn, since sparse loads crash lavapipe: {}", shaders[0].path.display());
        } else if let (Ok(program), Ok(_)) = (program, &verdict[&Target::Wgsl]) {
            drawn.push((shaders, program));
        }
    }
    let outcomes = parallel_map(&drawn, |&(shaders, program)| {
        same_bindings(shaders, program).and_then(|()| render::compare(shaders, program))
    });
    for ((shaders, _), outcome) in drawn.iter().zip(&outcomes) {
        if let Err(difference) = outcome {
            println!("differs: {}: {difference}", shaders[0].path.display());
        }
    }
    let count = |agreement| outcomes.iter().filter(|outcome| **outcome == Ok(agreement)).count();
    let (same, blank) = (count(Agreement::Marked), count(Agreement::Blank));
    let differ = drawn.len() - same - blank;
    println!("{same} of {} agree, {blank} draw nothing, {differ} differ or fail", drawn.len());
    Ok(if differ == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// The HLSL in the place of DXC's stage, which is the first.
fn translate(module: Module, shaders: &[Shader]) -> Result<Program, Failure> {
    let mut modules = vec![module];
    for partner in &shaders[1..] {
        modules.push(partner.module()?);
    }
    shader::guard(|| compiler::translate(&modules, &Options::default()))
}

/// Whether each resource that DXC kept has the same binding here. One that no register names may have another.
fn same_bindings(shaders: &[Shader], program: &Program) -> Result<(), String> {
    let theirs = shader::translate(shaders, &Options::default()).map_err(|failure| format!("DXC's: {failure}"))?;
    for resource in theirs.interface.resources.iter().filter(|resource| resource.role == Role::Declared) {
        let ours = program.interface.resources.iter().find(|own| own.name == resource.name);
        if let Some(ours) = ours.filter(|own| (own.set, own.binding) != (resource.set, resource.binding)) {
            return Err(format!(
                "`{}` is at binding {}, and in DXC's at {}",
                ours.name, ours.binding, resource.binding
            ));
        }
    }
    Ok(())
}

fn has_sparse_loads(shader: &Shader) -> bool {
    spirv::disassemble(&shader.spirv).contains("OpCapability SparseResidency")
}

fn with_ending(path: &Path, ending: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(ending);
    name.into()
}

/// Returns the files that it copied.
fn copy_folder(from: &Path, to: &Path) -> io::Result<Vec<PathBuf>> {
    fs::create_dir_all(to)?;
    let mut files = Vec::new();
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        if entry.path().is_dir() {
            files.extend(copy_folder(&entry.path(), &to.join(entry.file_name()))?);
        } else {
            fs::copy(entry.path(), to.join(entry.file_name()))?;
            files.push(entry.path());
        }
    }
    files.sort();
    Ok(files)
}
