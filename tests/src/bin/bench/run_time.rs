//! What a running app waits for. Each app times itself, and prints seconds.

use std::fs;
use std::process::Command;

use crate::command_line::{glsl_files, glslc};
use crate::measure::{self, Cost, median_of};
use crate::package::{self, Package, SHADERX};
use crate::{Bench, Result, report, shaders};

pub fn run<const N: usize>(package: &Package, profile: &str, main: &str) -> Result<[Cost; N]> {
    fs::write(package.root.join("src/main.rs"), main)?;
    let output = package::stdout_of(Command::new(package.executable(profile, "bin")?).current_dir(&package.root))?;
    let times = output.split_whitespace().map(|seconds| Ok(Cost { wall: seconds.parse()?, ..Cost::default() }));
    Ok(times.collect::<Result<Vec<_>>>()?.try_into().map_err(|_| format!("the app printed {output:?}"))?)
}

pub fn reload(bench: &Bench) -> Result {
    let dependencies = "shaderx = { path = 'REPOSITORY/shaderx', features = ['hot-reload'] }";
    let package = Package::new(&bench.work, "reload", SHADERX, dependencies, &shaders::glsl(2))?;
    let [shaderx] = run(&package, "dev", include_str!("../../../bench/packages/reload.rs"))?;
    let source = &glsl_files(&package.root)?[0];
    let peer = median_of(9, || measure::command(glslc().arg(source).args(["-o", "-"])))?;
    report::row("Saved GLSL file to reloaded code, debug build", shaderx, &[("one glslc", peer)]);
    Ok(())
}

pub fn upload(bench: &Bench) -> Result {
    let dependencies = "shaderx = { path = 'REPOSITORY/shaderx', features = ['glam'] }\nbytemuck = '1'\n\
        encase = '=0.13.0'\nglam = { version = '0.34', features = ['encase-013'] }";
    let files = vec![("instances.wgsl".into(), include_bytes!("../../../bench/packages/instances.wgsl").to_vec())];
    let package = Package::new(&bench.work, "upload", SHADERX, dependencies, &files)?;
    let [shaderx, encase, copy] = run(&package, "release", include_str!("../../../bench/packages/upload.rs"))?;
    report::row("Filling and uploading 100,000 structs", shaderx, &[("encase", encase), ("a plain copy", copy)]);
    Ok(())
}
