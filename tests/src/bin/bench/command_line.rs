//! The optimised command line against `glslc` and `naga`.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::measure::{self, Cost, in_turns, in_turns_with_each, median_of};
use crate::{Bench, Result, package, report, shaders};

pub const PER_FILE_ROUTE: &str = "glslc, then naga, per file";

pub fn folder(bench: &Bench) -> Result {
    let sources = glsl_files(&bench.project)?;
    let ours = || compile(bench, &bench.project, "wgsl,msl", 1);
    ours()?;
    let translated = count_translated(bench)?;
    let work = format!("{} GLSL files, command line ({translated} reach both targets)", sources.len());
    let (shaderx, per_file) = beside_per_file_route(bench, ours)?;
    report::row(&work, shaderx, &[(PER_FILE_ROUTE, per_file)]);
    let (shaderx, batched) = in_turns(9, ours, || batched_glslc(bench, &sources))?;
    report::row("The same", shaderx, &[("one batched glslc alone", batched)]);
    Ok(())
}

pub fn bulk(bench: &Bench) -> Result {
    let project = package::project(&bench.work, "scale", "", &Vec::new())?;
    for (path, text) in shaders::padded_glsl(3264, 28_000) {
        package::write(&project.join("shaders").join(path), text)?;
    }
    let (sources, ours) = (glsl_files(&project)?, || compile(bench, &project, "wgsl,msl", 1));
    ours()?;
    let work = format!("{} GLSL files of 29 kB, command line", count_translated(bench)?);
    let (shaderx, batched) = in_turns(3, ours, || batched_glslc(bench, &sources))?;
    report::row(&work, shaderx, &[("one batched glslc alone", batched)]);
    Ok(())
}

fn batched_glslc(bench: &Bench, sources: &[PathBuf]) -> Result<Cost> {
    Ok(measure::attempt(glslc().arg("-c").args(sources).current_dir(out(bench)?))?.0)
}

pub fn scale(bench: &Bench) -> Result {
    let cases = [
        ("One GLSL file", shaders::glsl(1)),
        ("2,000 lines of GLSL", shaders::long_glsl(2_000)),
        ("20,000 lines of GLSL", shaders::long_glsl(20_000)),
        ("One WGSL file", shaders::wgsl(1)),
        ("2,000 lines of WGSL", shaders::long_wgsl(2_000)),
        ("20,000 lines of WGSL", shaders::long_wgsl(20_000)),
        ("300 GLSL files", shaders::glsl(300)),
        ("3,000 GLSL files", shaders::glsl(3_000)),
    ];
    for (work, files) in cases {
        let project = package::project(&bench.work, "scale", "", &files)?;
        let (mut shaderx, translated) = (compile(bench, &project, "wgsl,msl", 3)?, count_translated(bench)?);
        if translated != files.len() {
            return Err(format!("{work}: only {translated} translate").into());
        }
        let mut peers = Vec::new();
        if let [(file, _)] = &files[..] {
            let source = project.join("shaders").join(file);
            let tool = if shaders::is_glsl_stage(file) { "glslc, then naga" } else { "naga" };
            let (ours, peer) =
                in_turns(15, || compile(bench, &project, "wgsl,msl", 1), || through_naga(bench, &source))?;
            shaderx = ours;
            peers.push((tool, peer));
        }
        report::row(&format!("{work}, command line"), shaderx, &peers);
    }
    Ok(())
}

/// The cost of compiling a project's shaders. Their outputs stay.
pub fn compile(bench: &Bench, project: &Path, targets: &str, runs: usize) -> Result<Cost> {
    let cli = package::shaderx_cli(&bench.work)?;
    median_of(runs, || {
        let mut command = Command::new(&cli);
        command.args(["compile", "shaders", "--target", targets, "--out-dir"]).arg(out(bench)?).current_dir(project);
        Ok(measure::attempt(&mut command)?.0)
    })
}

/// How many shaders the last [`compile`] brought to both targets.
fn count_translated(bench: &Bench) -> Result<usize> {
    let outputs = shaders::files_under(&bench.work.join("out"))?;
    let is_complete =
        |path: &&PathBuf| path.extension() == Some("metal".as_ref()) && path.with_extension("wgsl").exists();
    Ok(outputs.iter().filter(is_complete).count())
}

/// The cost of `shaderx`, and that of `glslc` and `naga` on each of the project's files.
pub fn beside_per_file_route(bench: &Bench, shaderx: impl FnMut() -> Result<Cost>) -> Result<(Cost, Cost)> {
    in_turns_with_each(&glsl_files(&bench.project)?, shaderx, |source| through_naga(bench, source))
}

/// One `naga` writes both targets. A file that either tool refuses counts with the time until then.
fn through_naga(bench: &Bench, source: &Path) -> Result<Cost> {
    let (naga, out) = (package::naga_cli(&bench.work)?, out(bench)?);
    let (mut input, mut costs) = (source.to_owned(), Vec::new());
    if shaders::is_glsl_stage(source) {
        input = out.join("shader.spv");
        costs.push(measure::attempt(glslc().arg(source).arg("-o").arg(&input))?.0);
    }
    let mut naga = Command::new(naga);
    naga.args(["--metal-version", "3.0"]).arg(input).args(["shader.wgsl", "shader.metal"]).current_dir(out);
    costs.push(measure::attempt(&mut naga)?.0);
    Ok(costs.into_iter().sum())
}

pub fn glslc() -> Command {
    let mut command = Command::new("glslc");
    command.arg("--target-env=vulkan1.2");
    command
}

pub fn glsl_files(project: &Path) -> Result<Vec<PathBuf>> {
    let mut files = shaders::files_under(&project.join("shaders"))?;
    files.retain(|path| shaders::is_glsl_stage(path));
    Ok(files)
}

pub fn out(bench: &Bench) -> Result<PathBuf> {
    package::fresh(bench.work.join("out"))
}
