//! The front end, up to SPIR-V. Run with the feature `compiler` for `glslc`, and with `shaderc` for the library.

mod declarations;
mod glsl;
mod hlsl;
mod limits;
mod preprocessing;
mod slang;

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use rspirv::dr::{self, Instruction, Operand};
use rspirv::spirv::Op;
use shaderx::compiler::driver::{self, Binary, Job, Outcome};
use shaderx::compiler::model::Program;
use shaderx::compiler::{self, Diagnostic, Options};

/// A temporary folder of source files.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    fn job(&self, name: &str) -> Job {
        Job::new(self.path(name))
    }

    fn compile(&self, name: &str) -> Binary {
        compile(&self.job(name)).module.unwrap()
    }

    fn translate(&self, name: &str) -> Program {
        translate(&self.job(name))
    }

    /// The first error, with paths relative to the folder.
    fn error(&self, name: &str) -> String {
        self.describe(&compile(&self.job(name)).module.unwrap_err()[0])
    }

    fn describe(&self, error: &Diagnostic) -> String {
        self.shorten(&error.to_string())
    }

    fn shorten(&self, text: &str) -> String {
        text.replace(self.path("").to_str().unwrap(), "")
    }

    /// The dependencies that exist, or those that do not.
    fn dependencies(&self, outcome: &Outcome<Binary>, exist: bool) -> Vec<String> {
        let chosen = outcome.dependencies.iter().filter(|dependency| dependency.digest.is_some() == exist);
        BTreeSet::from_iter(chosen.map(|dependency| self.shorten(dependency.path.to_str().unwrap())))
            .into_iter()
            .collect()
    }
}

fn compile(job: &Job) -> Outcome<Binary> {
    driver::to_spirv(&[job]).remove(0)
}

fn translate(job: &Job) -> Program {
    let module = driver::compile(std::slice::from_ref(job)).remove(0).module.unwrap();
    compiler::translate(&[module], &Options::default()).unwrap()
}

/// Each resource as `name set.binding`.
fn bindings(program: &Program) -> Vec<String> {
    let resources = program.interface.resources.iter();
    resources.map(|resource| format!("{} {}.{}", resource.name, resource.set, resource.binding)).collect()
}

fn instructions(binary: &Binary, opcode: Op) -> Vec<Instruction> {
    let module = dr::load_bytes(&binary.spirv).unwrap();
    module.all_inst_iter().filter(|instruction| instruction.class.opcode == opcode).cloned().collect()
}

fn strings(binary: &Binary, opcode: Op) -> Vec<String> {
    let operands = instructions(binary, opcode).into_iter().flat_map(|instruction| instruction.operands);
    operands.filter_map(|operand| if let Operand::LiteralString(text) = operand { Some(text) } else { None }).collect()
}

fn has_constant(binary: &Binary, value: u32) -> bool {
    instructions(binary, Op::Constant).iter().any(|constant| constant.operands == [Operand::LiteralBit32(value)])
}

/// Each entry point as `Model name`.
fn entry_points(binary: &Binary) -> Vec<String> {
    let describe = |entry: Instruction| {
        format!("{:?} {}", entry.operands[0].unwrap_execution_model(), entry.operands[2].unwrap_literal_string())
    };
    instructions(binary, Op::EntryPoint).into_iter().map(describe).collect()
}

/// A compute shader that stores `VALUE`, with `header` from its second line on.
fn storing_value(header: &str) -> String {
    format!("#version 450\n{header}\nlayout(binding = 0) buffer B {{ uint word; }};\nvoid main() {{ word = VALUE; }}\n")
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}
