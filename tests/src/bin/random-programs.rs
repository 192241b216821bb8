//! Compares raw SPIR-V, WGSL and Metal code on a long run of random programs.

use std::path::PathBuf;
use std::process::ExitCode;

use shaderx_tests::generator;

const USAGE: &str = "\
usage: random-programs [--hlsl] FIRST_SEED COUNT FOLDER

Runs each program optimised and not. Those on which the runs differ are saved in FOLDER.
With --hlsl, runs its HLSL spelling instead, and compares that with its GLSL twin.";

const BATCH: u64 = 50;

fn arguments() -> Option<(bool, u64, u64, PathBuf)> {
    let mut arguments = std::env::args_os().skip(1).peekable();
    let hlsl = arguments.next_if_eq("--hlsl").is_some();
    let [first, count, folder] = &arguments.collect::<Vec<_>>()[..] else { return None };
    Some((hlsl, first.to_str()?.parse().ok()?, count.to_str()?.parse().ok()?, folder.into()))
}

fn main() -> std::io::Result<ExitCode> {
    let Some((hlsl, first, count, folder)) = arguments() else {
        eprintln!("{USAGE}");
        return Ok(ExitCode::from(2));
    };
    let (end, mut compared, mut findings) = (first.saturating_add(count), 0, 0);
    for start in (first..end).step_by(BATCH as usize) {
        let batch = start..end.min(start.saturating_add(BATCH));
        if hlsl {
            let tally = generator::check_twins(batch.clone());
            (compared, findings) = (compared + tally.compared, findings + tally.findings.len());
            for (seed, message) in tally.findings {
                println!("seed {seed}: {message}");
                generator::save_twins(seed, &folder)?;
            }
        } else {
            let tally = generator::check(batch.clone());
            (compared, findings) = (compared + tally.compared, findings + tally.findings.len());
            for finding in tally.findings {
                println!("{finding}");
                finding.save(&folder)?;
            }
        }
        eprintln!("{} of {count} seeds: {compared} programs compared, {findings} findings", batch.end - first);
    }
    Ok(if findings == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
