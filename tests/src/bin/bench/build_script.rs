//! What `cargo build` waits for. Build scripts are unoptimised, as Cargo builds them.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::thread;
use std::time::SystemTime;

use crate::command_line::{self, PER_FILE_ROUTE, glslc, out};
use crate::measure::{self, Cost, in_turns, in_turns_with_each, median_of};
use crate::package::{self, Package, SHADERX, Tool, WGSL_BINDGEN, WGSL_TO_WGPU, WITHOUT_WGSL_INPUT};
use crate::shaders::{self, Files};
use crate::{Bench, Result, report};

/// A tool's build script, which is run without Cargo on any project.
pub struct Script(PathBuf);

impl Script {
    pub fn build(bench: &Bench, tool: Tool) -> Result<Self> {
        Ok(Self(smallest_package(bench, tool)?.executable("dev", "custom-build")?))
    }

    pub fn command(&self, project: &Path, out: &Path) -> Command {
        let mut command = Command::new(&self.0);
        command.current_dir(project).env("OUT_DIR", out).env("CARGO_MANIFEST_DIR", project);
        command.env("CARGO_MANIFEST_PATH", project.join("Cargo.toml"));
        command.env("CARGO_PKG_NAME", project.file_name().unwrap_or_default());
        command
    }

    /// Builds a project of `files`. Each call of the result changes one number in one of them, and gives the cost of the next run.
    fn editor(&self, bench: &Bench, files: &Files) -> Result<impl FnMut() -> Result<Cost> + use<'_>> {
        let project = package::project(&bench.work, &format!("edited-{}", files.len()), "", files)?;
        let out = package::fresh(project.join("out"))?;
        measure::command(&mut self.command(&project, &out))?;
        let file = project.join("shaders").join(&files[0].0);
        Ok(move || {
            fs::write(&file, fs::read_to_string(&file)?.replacen("0.04", "0.041", 1))?;
            measure::command(&mut self.command(&project, &out))
        })
    }
}

/// A package with one shader: GLSL for shaderx, and WGSL for the peers, which read nothing else.
fn smallest_package(bench: &Bench, tool: Tool) -> Result<Package> {
    let files = if tool.name.starts_with(SHADERX.name) { shaders::glsl(1) } else { shaders::wgsl(1) };
    Package::new(&bench.work, "smallest", tool, "", &files)
}

pub fn empty_cache(bench: &Bench) -> Result {
    let script = Script::build(bench, SHADERX)?;
    let ours = || Ok(measure::attempt(&mut script.command(&bench.project, &out(bench)?))?.0);
    let (shaderx, per_file) = command_line::beside_per_file_route(bench, ours)?;
    let work = format!("{} GLSL files, build script, empty cache", command_line::glsl_files(&bench.project)?.len());
    report::row(&work, shaderx, &[(PER_FILE_ROUTE, per_file)]);

    for (work, files) in [("GLSL", shaders::long_glsl(20_000)), ("WGSL", shaders::long_wgsl(20_000))] {
        let project = package::project(&bench.work, "scale", "", &files)?;
        let shaderx = measure::command(&mut script.command(&project, &out(bench)?))?;
        report::row(&format!("20,000 lines of {work}, build script"), shaderx, &[]);
    }
    Ok(())
}

pub fn one_edit(bench: &Bench) -> Result {
    let (script, files) = (Script::build(bench, SHADERX)?, shaders::wgsl(200));
    let peer = |tool: Tool, runs| -> Result<_> {
        Ok((tool.name, median_of(runs, Script::build(bench, tool)?.editor(bench, &files)?)?))
    };
    let peers = [peer(WGSL_TO_WGPU, 3)?, peer(WGSL_BINDGEN, 1)?];
    report::row("One edit in 200 WGSL files, build script", median_of(9, script.editor(bench, &files)?)?, &peers);
    let [few, many] = [20, 2000].map(|count| script.editor(bench, &shaders::glsl(count)));
    let (few, many) = in_turns(21, few?, many?)?;
    report::row("One edit in 20 GLSL files, build script", few, &[]);
    report::row("One edit in 2,000 GLSL files, build script", many, &[]);
    Ok(())
}

/// The builds are too long to take turns, so they run side by side with one job each. Only their CPU times count.
pub fn first_build(bench: &Bench) -> Result {
    let mut builds = Vec::new();
    for tool in [SHADERX, WITHOUT_WGSL_INPUT, WGSL_BINDGEN, WGSL_TO_WGPU] {
        let target = package::fresh(bench.work.join("first-build").join(tool.name))?;
        let package = Package { target, ..smallest_package(bench, tool)? };
        measure::command(&mut package.cargo(&["fetch"]))?;
        builds.push(package.cargo(&["build", "--offline", "--jobs=1"]));
    }
    let costs = thread::scope(|scope| {
        let start = |mut build| scope.spawn(move || measure::command(&mut build).map_err(|error| error.to_string()));
        let threads: Vec<_> = builds.into_iter().map(start).collect();
        threads
            .into_iter()
            .map(|thread| thread.join().expect("it only waits"))
            .collect::<std::result::Result<Vec<_>, _>>()
    })?;
    let peers = [(WGSL_BINDGEN.name, costs[2]), (WGSL_TO_WGPU.name, costs[3])];
    report::row("First build of the build dependencies", costs[0], &peers);
    report::row("The same without the feature `wgsl-in`", costs[1], &peers);
    Ok(())
}

pub fn generated_code(bench: &Bench) -> Result {
    let built = |tool, dependencies, library, files: &Files| -> Result<Package> {
        let package = Package::new(&bench.work, "generated", tool, dependencies, files)?;
        fs::write(package.root.join("src/lib.rs"), library)?;
        measure::command(&mut package.cargo(&["build"]))?;
        Ok(package)
    };
    let build_again = |package: &Package| {
        File::options().write(true).open(package.root.join("src/lib.rs"))?.set_modified(SystemTime::now())?;
        measure::command(&mut package.cargo(&["build"]))
    };
    let by_shaderx = |files: &Files| {
        let dependencies = "shaderx = { path = 'REPOSITORY/shaderx', features = ['wgpu'] }";
        built(SHADERX, dependencies, "pub mod shaders { shaderx::include_shader!(\"shaders\"); }", files)
    };
    let files = shaders::wgsl(200);
    let peer = built(
        WGSL_BINDGEN,
        "bytemuck = '1'\nwgpu = { version = '30', default-features = false, features = ['std', 'wgsl'] }",
        "#![allow(warnings)]\npub mod shaders { include!(concat!(env!(\"OUT_DIR\"), \"/shaders.rs\")); }",
        &files,
    )?;
    let ours = by_shaderx(&files)?;
    let (shaderx, peer) = in_turns(5, || build_again(&ours), || build_again(&peer))?;
    report::row("rustc on the code for 200 WGSL files", shaderx, &[(WGSL_BINDGEN.name, peer)]);
    report::row("rustc on the code for 2,000 programs", build_again(&by_shaderx(&shaders::glsl(4000))?)?, &[]);
    Ok(())
}

pub fn variants(bench: &Bench) -> Result {
    let defines: Vec<_> = (0..8).map(|index| format!("LIGHT_{index}")).collect();
    let files = shaders::with_switches(&defines);
    let source = Path::new("shaders").join(&files[0].0);
    let table = format!("[package.metadata.shaderx.shaders.'{}'.variants]\n", source.with_extension("").display());
    let switches: String = defines.iter().map(|name| format!("{name} = [false, true]\n")).collect();
    let project = package::project(&bench.work, "variants", &(table + &switches), &files)?;

    let script = Script::build(bench, SHADERX)?;
    let ours = || measure::command(&mut script.command(&project, &out(bench)?));
    let one_variant = |bits: &u32| {
        let flags = defines.iter().enumerate().map(|(index, name)| format!("-D{name}={}", bits >> index & 1));
        measure::command(glslc().args(flags).arg(&source).args(["-o", "-"]).current_dir(&project))
    };
    let (shaderx, peer) = in_turns_with_each(&Vec::from_iter(0..256), ours, one_variant)?;
    report::row("256 variants, build script", shaderx, &[("one glslc each", peer)]);
    Ok(())
}
