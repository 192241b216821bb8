//! Writes and builds the Cargo packages that are measured. The peers appear nowhere else.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use crate::shaders::Files;
use crate::{Result, repository};

/// A tool that a build script calls.
#[derive(Clone, Copy)]
pub struct Tool {
    pub name: &'static str,
    /// Its line under `[build-dependencies]`. `REPOSITORY` stands for this checkout.
    dependency: &'static str,
    build_script: &'static str,
}

pub const SHADERX: Tool = Tool {
    name: "shaderx",
    dependency: "shaderx-build = { path = 'REPOSITORY/shaderx-build' }",
    build_script: "fn main() {\n    shaderx_build::build();\n}\n",
};
pub const WITHOUT_WGSL_INPUT: Tool = Tool {
    name: "shaderx-without-wgsl",
    dependency: "shaderx-build = { path = 'REPOSITORY/shaderx-build', default-features = false }",
    ..SHADERX
};
pub const WGSL_TO_WGPU: Tool = Tool {
    name: "wgsl_to_wgpu",
    dependency: "wgsl_to_wgpu = '=0.19.0'",
    build_script: concat!(
        include_str!("../../../bench/packages/wgsl_to_wgpu.rs"),
        include_str!("../../../bench/packages/find_shaders.rs")
    ),
};
pub const WGSL_BINDGEN: Tool = Tool {
    name: "wgsl_bindgen",
    dependency: "wgsl_bindgen = '=0.23.3'",
    build_script: concat!(
        include_str!("../../../bench/packages/wgsl_bindgen.rs"),
        include_str!("../../../bench/packages/find_shaders.rs")
    ),
};
const NAGA_CLI_VERSION: &str = "30.0.1";

/// Writes a package with these shaders and no code. `tables` ends its manifest.
pub fn project(work: &Path, name: &str, tables: &str, shaders: &Files) -> Result<PathBuf> {
    let root = work.join("packages").join(name);
    let tables = tables.replace("REPOSITORY", &repository().to_string_lossy());
    let manifest = format!("[package]\nname = '{name}'\nversion = '0.0.0'\nedition = '2024'\n[workspace]\n{tables}\n");
    write(&root.join("Cargo.toml"), manifest)?;
    write(&root.join("src/lib.rs"), "")?;
    remove(&root.join("shaders"))?;
    shaders.iter().try_for_each(|(path, text)| write(&root.join("shaders").join(path), text))?;
    Ok(root)
}

/// A package whose build script calls a tool.
pub struct Package {
    pub root: PathBuf,
    pub target: PathBuf,
}

impl Package {
    pub fn new(work: &Path, name: &str, tool: Tool, dependencies: &str, shaders: &Files) -> Result<Self> {
        let tables = format!("[dependencies]\n{dependencies}\n[build-dependencies]\n{}", tool.dependency);
        let root = project(work, &format!("{name}-{}", tool.name), &tables, shaders)?;
        write(&root.join("build.rs"), tool.build_script)?;
        Self::at(root, work)
    }

    pub fn without_build_script(work: &Path, name: &str, dependencies: &str) -> Result<Self> {
        Self::at(project(work, name, &format!("[dependencies]\n{dependencies}"), &Files::new())?, work)
    }

    fn at(root: PathBuf, work: &Path) -> Result<Self> {
        if !root.join("Cargo.lock").exists() {
            fs::copy(repository().join("Cargo.lock"), root.join("Cargo.lock"))?;
        }
        Ok(Self { root, target: work.join("target") })
    }

    pub fn cargo(&self, arguments: &[&str]) -> Command {
        let mut command = cargo();
        command.args(arguments).current_dir(&self.root).env("CARGO_TARGET_DIR", &self.target);
        command
    }

    /// Builds it, and returns the executable of its target of this kind.
    pub fn executable(&self, profile: &str, kind: &str) -> Result<PathBuf> {
        executable(self.cargo(&["build", "--profile", profile]), kind)
    }
}

fn cargo() -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    command.arg("--quiet").env("CARGO_INCREMENTAL", "0");
    command
}

/// The last executable of this kind that a build reports, which is the top package's.
fn executable(mut build: Command, kind: &str) -> Result<PathBuf> {
    let messages = stdout_of(build.arg("--message-format=json-render-diagnostics"))?;
    let messages = messages.lines().filter_map(|line| serde_json::from_str::<serde_json::Value>(line).ok());
    let mut artifacts = messages.filter(|it| it["reason"] == "compiler-artifact" && it["target"]["kind"][0] == kind);
    let path = artifacts.next_back().and_then(|it| it["filenames"][0].as_str().map(PathBuf::from));
    Ok(path.ok_or_else(|| format!("{build:?} built no {kind}"))?)
}

pub fn stdout_of(command: &mut Command) -> Result<String> {
    let output = command.stderr(Stdio::inherit()).output()?;
    if !output.status.success() {
        return Err(format!("{command:?} failed").into());
    }
    Ok(String::from_utf8(output.stdout)?)
}

/// shaderx's command line, optimised.
pub fn shaderx_cli(work: &Path) -> Result<PathBuf> {
    let mut build = cargo();
    build.args(["build", "--release", "--package=shaderx-build", "--features=cli", "--target-dir"]);
    build.arg(work.join("target")).current_dir(repository());
    executable(build, "bin")
}

pub fn naga_cli(work: &Path) -> Result<PathBuf> {
    let root = work.join("naga");
    if !root.join("bin/naga").exists() {
        stdout_of(cargo().args(["install", "naga-cli", "--version", NAGA_CLI_VERSION, "--root"]).arg(&root))?;
    }
    Ok(root.join("bin/naga"))
}

pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result {
    fs::create_dir_all(path.with_file_name(""))?;
    Ok(fs::write(path, contents)?)
}

/// Removes a folder if it exists.
pub fn remove(folder: &Path) -> Result {
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    Ok(())
}

/// An empty folder for output.
pub fn fresh(folder: PathBuf) -> Result<PathBuf> {
    remove(&folder)?;
    fs::create_dir_all(&folder)?;
    Ok(folder)
}
