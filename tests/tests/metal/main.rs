//! Metal as a target, its judge, and WGSL as a source.

mod addresses;
mod apple;
mod beyond_webgpu;
mod coherence;
mod floats;
mod integer_functions;
mod judge;
mod kernels;
mod names;
mod padding;
mod stages;
mod target;
mod wesl;
mod wgsl_composition;
mod wgsl_constants;
mod wgsl_input;
mod wgsl_lowering;
mod wgsl_mutants;
mod wgsl_rules;
mod wgsl_runs;
mod wgsl_uniformity;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use shaderx::compiler::driver::{self, Job};
use shaderx::compiler::model::{Msl, Program};
use shaderx::compiler::{self, Diagnostic, Options, Target};
use shaderx_tests::msl::{self, Dispatch};
use shaderx_tests::shader::{self, Shader};
use shaderx_tests::spirv::{self, Flavor};

fn bytes_of(words: &[u32]) -> Vec<u8> {
    bytemuck::cast_slice(words).to_vec()
}

fn words_of(bytes: &[u8]) -> Vec<u32> {
    bytes.chunks(4).map(bytemuck::pod_read_unaligned).collect()
}

/// The shaders in a folder of cases.
fn cases(kind: &str) -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("cases").join(kind);
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension != "json" && extension != "tsv"));
    paths.sort();
    paths
}

/// Translates a file of this name and text. The error is the first.
fn try_translate(name: &str, text: &str, options: &Options) -> Result<Program, Diagnostic> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    fs::write(&path, text).unwrap();
    let module = driver::compile(&[Job::new(path)]).remove(0).module;
    module.and_then(|module| compiler::translate(&[module], options)).map_err(|mut errors| errors.remove(0))
}

fn translate(name: &str, text: &str, options: &Options) -> Program {
    try_translate(name, text, options).unwrap_or_else(|error| panic!("{error}"))
}

/// Translates GLSL by way of this form of SPIR-V, which must stay valid through each pass.
fn translate_validated(name: &str, text: String, flavor: Flavor, options: &Options) -> Program {
    let shader = Shader::compile_texts(&[(name.to_owned(), text)], flavor).remove(0).unwrap();
    spirv::validate_passes(&shader.module().unwrap(), options).unwrap();
    shader::translate(&[shader], options).unwrap()
}

#[track_caller]
fn assert_refuses(program: &Program, target: Target, feature: &str) {
    let refusal = shader::text(&program.code[0], target).unwrap_err().to_string();
    assert!(refusal.contains(feature), "{refusal}");
}

/// A program's Metal code, which the judge has accepted.
fn checked_msl(program: &Program) -> &Msl {
    let code = shader::msl(&program.code[0]).unwrap_or_else(|failure| panic!("{failure}"));
    msl::check(code).unwrap_or_else(|error| panic!("{error}\n{}", code.source));
    code
}

fn glsl(name: &str, code: &str, options: &Options) -> Program {
    translate(name, &format!("#version 460\n{code}"), options)
}

/// Runs the first entry point with each `(set, binding, words)`, and returns the first buffer.
fn run(program: &Program, buffers: &[(u32, u32, &[u32])], overrides: &[(u32, f64)]) -> Vec<u32> {
    let buffers: Vec<_> = buffers.iter().map(|&(set, binding, words)| ((set, binding), bytes_of(words))).collect();
    let dispatch = Dispatch::of_program(program, 0, &buffers, &BTreeMap::from_iter(overrides.iter().copied())).unwrap();
    words_of(&msl::run(&dispatch).unwrap_or_else(|error| panic!("{error}\n{}", dispatch.msl.source))[0])
}

/// Metal as the only target.
fn only_metal() -> Options {
    shader::options(|it| it.targets = [Target::Msl].into())
}

#[track_caller]
fn assert_in_order(program: &Program, parts: &[&str]) {
    let source = &checked_msl(program).source;
    parts.iter().fold(source.as_str(), |rest, part| {
        rest.split_once(part).unwrap_or_else(|| panic!("`{part}` is missing or out of order in\n{source}")).1
    });
}
