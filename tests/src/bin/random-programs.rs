//! Compares raw SPIR-V, WGSL and Metal code on a long run of random programs.

use std::path::PathBuf;
use std::process::ExitCode;

use shaderx_tests::generator;

const USAGE: &str = "\
usage: random-programs FIRST_SEED COUNT FOLDER

Runs each program optimised and not. Those on which the runs differ are saved in FOLDER.";

const BATCH: u64 = 50;

fn arguments() -> Option<(u64, u64, PathBuf)> {
    let [first, count, folder] = &std::env::args_os().skip(1).collect::<Vec<_>>()[..] else { return None };
    Some((first.to_str()?.parse().ok()?, count.to_str()?.parse().ok()?, folder.into()))
}

fn main() -> std::io::Result<ExitCode> {
    let Some((first, count, folder)) = arguments() else {
        eprintln!("{USAGE}");
        return Ok(ExitCode::from(2));
    };
    let (end, mut compared, mut findings) = (first.saturating_add(count), 0, 0);
    for start in (first..end).step_by(BATCH as usize) {
        let batch = start..end.min(start.saturating_add(BATCH));
        let tally = generator::check(batch.clone());
        compared += tally.compared;
        for finding in tally.findings {
            println!("{finding}");
            finding.save(&folder)?;
            findings += 1;
        }
        eprintln!("{} of {count} seeds: {compared} programs compared, {findings} findings", batch.end - first);
    }
    Ok(if findings == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
