//! Apple's own compiler, on machines that have it.

use std::collections::BTreeMap;
use std::fs;
use std::process::Command;
use std::sync::LazyLock;

use shaderx::compiler::model::Msl;

use super::clang::stdout_of;

pub static IS_INSTALLED: LazyLock<bool> = LazyLock::new(|| stdout_of(metal().arg("--version")).is_ok());

fn metal() -> Command {
    let mut command = Command::new("xcrun");
    command.args(["-sdk", "macosx", "metal"]);
    command
}

/// Compiles `msl` with `xcrun metal` at its own language version, and with these macros.
pub fn compile(msl: &Msl, macros: &BTreeMap<String, String>) -> Result<(), String> {
    let folder = tempfile::tempdir().map_err(|error| error.to_string())?;
    fs::write(folder.path().join("shader.metal"), &msl.source).map_err(|error| error.to_string())?;
    let (major, minor) = msl.version;
    let platform = if major < 3 { "macos-" } else { "" };
    let mut command = metal();
    command.arg(format!("-std={platform}metal{major}.{minor}"));
    command.args(macros.iter().map(|(name, value)| format!("-D{name}={value}")));
    stdout_of(command.args(["-c", "shader.metal", "-o", "shader.air"]).current_dir(&folder)).map(drop)
}
