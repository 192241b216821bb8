//! Judges the target `spirv`: `spirv-val` with only what a module says that it needs, and runs on a driver.

use std::process::Command;

use shaderx::compiler::model::{Program, Spirv};
use shaderx::compiler::{Options, Target};

use crate::shader::{self, Failure};
use crate::tools;

/// Each feature that relaxes a rule, and the flag that tells `spirv-val`.
const RELAXATIONS: [(&str, &str); 3] = [
    ("scalarBlockLayout", "--scalar-block-layout"),
    ("uniformBufferStandardLayout", "--uniform-buffer-standard-layout"),
    ("maintenance4", "--allow-localsizeid"),
];

/// The default options, with this target alone.
pub fn options() -> Options {
    shader::options(|it| it.targets = [Target::Spirv].into())
}

/// Each module of a program.
pub fn modules(program: &Program) -> Result<Vec<&Spirv>, Failure> {
    program.code.iter().map(shader::spirv).collect()
}

/// Validates a module for its own version of Vulkan. It must need each relaxation that it asks for.
pub fn check(spirv: &Spirv) -> Result<(), String> {
    let asked: Vec<_> = RELAXATIONS.into_iter().filter(|(feature, _)| spirv.features.contains(feature)).collect();
    let validate = |without: &str| {
        let (major, minor) = spirv.vulkan_version;
        let mut command = Command::new("spirv-val");
        command.args(["--target-env", &format!("vulkan{major}.{minor}"), "-"]);
        command.args(asked.iter().filter(|(feature, _)| *feature != without).map(|(_, flag)| flag));
        tools::pipe(&mut command, &spirv.bytes()).map(drop)
    };
    validate("")?;
    // `spirv-val` does not look behind an address.
    let is_checked = !spirv.features.contains(&"bufferDeviceAddress");
    match asked.iter().find(|(feature, _)| is_checked && validate(feature).is_ok()) {
        Some((feature, _)) => Err(format!("it asks for {feature}, and is valid without")),
        None => Ok(()),
    }
}
