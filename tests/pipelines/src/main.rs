//! Compiles the Rust generated for a folder of shaders, and creates a wgpu pipeline from each program.
//!
//! `SHADERS=/absolute/folder cargo run -p shaderx-pipelines`. Without it, the graphics cases are taken.

mod pipeline;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::ExitCode;

use shaderx::compiler::Options;
use shaderx::host::Program;
use shaderx_tests::render;
use shaderx_tests::shader::{self, Shader};
use shaderx_tests::spirv::Flavor;

#[forbid(unsafe_code)]
#[deny(warnings, clippy::pedantic)]
mod all {
    shaderx::include_shader!("all");
}

/// Files that were translated together.
struct Case {
    files: &'static [&'static str],
    /// Why there is no WGSL, if there is none.
    program: Result<Program, &'static str>,
}

const CASES: &[Case] = include!(concat!(env!("OUT_DIR"), "/cases.rs"));

#[derive(Default)]
struct Tally {
    created: usize,
    refused: usize,
    failed: usize,
}

/// The SPIR-V of each case, which tells what a user would know: the colour targets, and a missing stage.
fn shaders_with_partners() -> Vec<Vec<Shader>> {
    let paths: Vec<_> = CASES.iter().flat_map(|case| case.files).map(PathBuf::from).collect();
    let mut shaders = Shader::compile_all(&paths, Flavor::PLAIN).into_iter();
    let mut cases: Vec<_> =
        CASES.iter().map(|case| shaders.by_ref().take(case.files.len()).flatten().collect()).collect();
    render::add_partners(&mut cases);
    cases
}

/// Prints each exception, and counts pairs and lone shaders.
fn survey() -> BTreeMap<&'static str, Tally> {
    let mut devices = pipeline::Devices::default();
    let mut tallies: BTreeMap<_, Tally> = BTreeMap::new();
    for (Case { files, program }, shaders) in CASES.iter().zip(shaders_with_partners()) {
        let tally = tallies.entry(if files.len() == 1 { "lone shaders" } else { "pairs" }).or_default();
        let create =
            |program| pipeline::create(&mut devices, program, &shader::translate(&shaders, &Options::default())?);
        match program.as_ref().map(create) {
            Ok(Ok(())) => tally.created += 1,
            Ok(Err(error)) => {
                tally.failed += 1;
                println!("failed: {}: {error}", files.join(" + "));
            }
            Err(reason) => {
                tally.refused += 1;
                println!("refused: {}: {reason}", files.join(" + "));
            }
        }
    }
    tallies
}

fn main() -> ExitCode {
    let tallies = survey();
    for (kind, Tally { created, refused, failed }) in &tallies {
        println!("{kind}: {created} pipelines created, {refused} without WGSL, {failed} failed on wgpu");
    }
    ExitCode::from(u8::from(tallies.values().any(|tally| tally.failed > 0)))
}

#[test]
fn every_program_with_wgsl_makes_a_pipeline() {
    let tallies = survey();
    assert_eq!(tallies.len(), 2);
    for tally in tallies.values() {
        assert_eq!(tally.failed, 0);
        assert!(tally.created > tally.refused);
    }
}
