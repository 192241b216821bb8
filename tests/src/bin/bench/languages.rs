//! WGSL, HLSL, Slang and SPIR-V as the input, through each interface.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::build_script::Script;
use crate::command_line::{self, glslc, out};
use crate::measure::{self, Cost, in_turns, median_of};
use crate::package::{self, Package, SHADERX, WGSL_TO_WGPU};
use crate::shaders::{self, Files};
use crate::{Bench, Result, report, run_time};

/// Gives the files one folder and names of their own, so that each is a program.
fn flattened(files: Files) -> Files {
    let rename = |(index, (path, bytes)): (usize, (PathBuf, _))| {
        (PathBuf::from(format!("all/shader{index}")).with_extension(path.extension().unwrap_or_default()), bytes)
    };
    files.into_iter().enumerate().map(rename).collect()
}

/// Leaves the files that shaderx translates for both targets, and returns their project.
fn keep_translated(bench: &Bench, files: &mut Files) -> Result<PathBuf> {
    let project = package::project(&bench.work, "language", "", files)?;
    command_line::compile(bench, &project, "wgsl,msl", 1)?;
    let has_output = |path: &Path, extension| {
        Path::new(&format!("{}/out/{}.{extension}", bench.work.display(), path.display())).exists()
    };
    files.retain(|(path, _)| has_output(path, "wgsl") && has_output(path, "metal"));
    package::project(&bench.work, "language", "", files)
}

/// The sum over one run for each file.
fn per_file(project: &Path, files: &Files, command: impl Fn(&Path) -> Result<Command>) -> Result<Cost> {
    files.iter().map(|(path, _)| Ok(measure::attempt(&mut command(&project.join("shaders").join(path))?)?.0)).sum()
}

pub fn wgsl(bench: &Bench) -> Result {
    let named = bench.folders.get("--wgsl").map(|folder| shaders::under(folder, &["wgsl"])).transpose()?;
    let mut files = flattened(named.unwrap_or_else(|| shaders::wgsl(78)));
    let (script, peer) = (Script::build(bench, SHADERX)?, Script::build(bench, WGSL_TO_WGPU)?);
    let (project, taken) = (keep_translated(bench, &mut files)?, out(bench)?);
    measure::command(&mut peer.command(&project, &taken))?;
    files.retain(|(path, _)| path.file_name().is_some_and(|name| taken.join(name).exists()));

    for (targets, setting) in [("both targets", ""), ("WGSL alone", "[package.metadata.shaderx]\ntargets = ['wgsl']")] {
        let project = package::project(&bench.work, "language", setting, &files)?;
        let run = |script: &Script| measure::command(&mut script.command(&project, &out(bench)?));
        let (ours, theirs) = in_turns(15, || run(&script), || run(&peer))?;
        let work = format!("{} WGSL files, build script, {targets}", files.len());
        report::row(&work, ours, &[(WGSL_TO_WGPU.name, theirs)]);
    }
    for (files, work) in
        [(&files, format!("{} WGSL files", files.len())), (&shaders::long_wgsl(20_000), "20,000 lines of WGSL".into())]
    {
        let project = package::project(&bench.work, "language", "", files)?;
        let naga = |file: &Path| {
            let mut naga = Command::new(package::naga_cli(&bench.work)?);
            naga.args(["--metal-version", "3.0"]).arg(file).arg(out(bench)?.join("shader.metal"));
            Ok(naga)
        };
        let ours = || command_line::compile(bench, &project, "msl", 1);
        let (shaderx, peer) = in_turns(15, ours, || per_file(&project, files, naga))?;
        report::row(&format!("{work} to Metal, command line"), shaderx, &[("one naga each", peer)]);
    }
    Ok(())
}

pub fn slang(bench: &Bench) -> Result {
    let named = bench.folders.get("--slang").map(|folder| shaders::under(folder, &["hlsl", "slang"])).transpose()?;
    let mut files = flattened(named.unwrap_or_else(|| shaders::hlsl(60)));
    let project = keep_translated(bench, &mut files)?;
    let slangc = |file: &Path| {
        let mut slangc = Command::new("slangc");
        slangc.arg(file).args(["-target", "spirv", "-O0", "-o"]).arg(out(bench)?.join("shader.spv"));
        Ok(slangc)
    };
    let peers = [("one slangc each, to SPIR-V alone", per_file(&project, &files, slangc)?)];
    let work = format!("{} HLSL and Slang files", files.len());
    report::row(&format!("{work}, command line"), command_line::compile(bench, &project, "wgsl,msl", 1)?, &peers);
    let script = measure::command(&mut Script::build(bench, SHADERX)?.command(&project, &out(bench)?))?;
    report::row(&format!("{work}, build script"), script, &peers);
    Ok(())
}

pub fn spirv(bench: &Bench) -> Result {
    let mut files = match bench.folders.get("--spirv") {
        Some(folder) => shaders::under(folder, &["spv"])?,
        None => {
            let (sources, folder) = (command_line::glsl_files(&bench.project)?, out(bench)?);
            measure::attempt(glslc().arg("-c").args(sources).current_dir(&folder))?;
            shaders::under(&folder, &["spv"])?
        }
    };
    files = flattened(files);
    let project = keep_translated(bench, &mut files)?;
    let work = format!("{} SPIR-V modules", files.len());
    let peer = |program: &'static str, flags: &'static [&str]| {
        let command = |file: &Path| {
            let mut command = Command::new(program);
            command.arg(file).args(flags).arg(bench.work.join("out/shader"));
            Ok(command)
        };
        per_file(&project, &files, command)
    };
    let beside = |target, program, flags| {
        in_turns(5, || command_line::compile(bench, &project, target, 1), || peer(program, flags))
    };
    let (shaderx, cross) = beside("msl", "spirv-cross", &["--msl", "--msl-version", "30000", "--output"])?;
    let cross = ("one spirv-cross each", cross);
    report::row(&format!("{work} to Metal, command line"), shaderx, &[cross]);
    let (shaderx, passed_on) = beside("spirv", "spirv-opt", &["-o"])?;
    report::row(
        &format!("{work} to SPIR-V, command line"),
        shaderx,
        &[("one spirv-opt each, without a pass", passed_on)],
    );
    let script = Script::build(bench, SHADERX)?;
    let cost = median_of(3, || measure::command(&mut script.command(&project, &out(bench)?)))?;
    report::row(&format!("{work} to both targets, build script"), cost, &[cross]);
    in_memory(bench, &files)
}

fn in_memory(bench: &Bench, files: &Files) -> Result {
    let dependencies = "shaderx = { path = 'REPOSITORY/shaderx', features = ['compiler'] }\n\
        naga = { version = '31', features = ['spv-in', 'wgsl-out', 'msl-out'] }";
    let package = Package::without_build_script(&bench.work, "library", dependencies)?;
    let inputs = package::fresh(package.root.join("inputs"))?;
    for (path, bytes) in files {
        package::write(&inputs.join(path.file_name().unwrap_or_default()), bytes)?;
    }
    let numbers: [Cost; 6] = run_time::run(&package, "release", include_str!("../../../bench/packages/library.rs"))?;
    for (target, row) in ["WGSL", "Metal"].into_iter().zip(numbers.chunks(3)) {
        report::row(&format!("{} SPIR-V modules to {target}, library", row[0].wall), row[1], &[("naga", row[2])]);
    }
    Ok(())
}
