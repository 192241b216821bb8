//! Compiles the Rust generated for a folder of shaders, and creates every wgpu pipeline that it offers.
//!
//! `SHADERS=/absolute/folder cargo run -p shaderx-pipelines`. Without it, the graphics cases are taken.

mod pipeline;

use std::collections::BTreeMap;
use std::process::ExitCode;

use self::pipeline::Pipeline;

#[forbid(unsafe_code)]
#[deny(warnings, clippy::pedantic)]
mod all {
    shaderx::include_shader!("all");
}

/// Files that were translated together.
struct Case {
    files: &'static [&'static str],
    /// Why there is no WGSL, if there is none.
    pipelines: Result<Vec<Pipeline>, &'static str>,
}

fn cases() -> Vec<Case> {
    include!(concat!(env!("OUT_DIR"), "/cases.rs"))
}

#[derive(Default)]
struct Tally {
    created: usize,
    refused: usize,
    failed: usize,
}

/// Prints each exception, and counts pipelines.
fn survey() -> BTreeMap<&'static str, Tally> {
    let mut devices = pipeline::Devices::default();
    let mut tallies: BTreeMap<_, Tally> = BTreeMap::new();
    for Case { files, pipelines } in &cases() {
        let tally = tallies.entry(if files.len() == 1 { "single files" } else { "pairs of files" }).or_default();
        if let Err(reason) = pipelines {
            tally.refused += 1;
            println!("refused: {}: {reason}", files.join(" + "));
        }
        for pipeline in pipelines.iter().flatten() {
            if let Err(error) = pipeline.create(&mut devices, files[0]) {
                tally.failed += 1;
                println!("failed: {}: {error}", files.join(" + "));
            } else {
                tally.created += 1;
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
