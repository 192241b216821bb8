//! Wall time, CPU time and peak memory.

use std::io::Read;
use std::process::{Command, Stdio};
use std::time::Instant;
use std::{io, iter, mem};

use crate::Result;

/// What some work took.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cost {
    /// In seconds.
    pub wall: f64,
    /// In seconds, of all threads and child processes.
    pub cpu: Option<f64>,
    /// The resident size of the largest process, in bytes.
    pub peak: Option<u64>,
}

impl iter::Sum for Cost {
    fn sum<I: Iterator<Item = Self>>(costs: I) -> Self {
        costs.fold(Self { cpu: Some(0.0), ..Self::default() }, |a, b| Self {
            wall: a.wall + b.wall,
            cpu: a.cpu.zip(b.cpu).map(|(a, b)| a + b),
            peak: a.peak.max(b.peak),
        })
    }
}

/// Runs a command that may fail. Returns its cost, and what it printed if it failed.
pub fn attempt(command: &mut Command) -> Result<(Cost, Option<String>)> {
    let start = Instant::now();
    let spawned = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn();
    let mut child = spawned.map_err(|error| format!("{command:?}: {error}"))?;
    let mut complaint = Vec::new();
    child.stderr.take().expect("stderr is piped").read_to_end(&mut complaint)?;
    // SAFETY: `rusage` is plain integers, and nothing else waits for this child.
    let (status, usage) = unsafe {
        let (mut status, mut usage) = (0, mem::zeroed());
        if libc::wait4(child.id().cast_signed(), &mut status, 0, &mut usage) < 0 {
            return Err(io::Error::last_os_error().into());
        }
        (status, usage)
    };
    let peak = usage.ru_maxrss as u64 * if cfg!(target_os = "macos") { 1 } else { 1024 };
    let cost = Cost { wall: start.elapsed().as_secs_f64(), cpu: Some(cpu_seconds(&usage)), peak: Some(peak) };
    Ok((cost, (status != 0).then(|| String::from_utf8_lossy(&complaint).into_owned())))
}

/// Runs a command that must succeed.
pub fn command(command: &mut Command) -> Result<Cost> {
    match attempt(command)? {
        (cost, None) => Ok(cost),
        (_, Some(complaint)) => Err(format!("{command:?} failed:\n{complaint}").into()),
    }
}

/// Runs `work` in this process.
pub fn call(work: impl FnOnce()) -> Cost {
    // SAFETY: `rusage` is plain integers, which the call fills.
    let cpu_so_far = || unsafe {
        let mut usage = mem::zeroed();
        libc::getrusage(libc::RUSAGE_SELF, &mut usage);
        cpu_seconds(&usage)
    };
    let (start, cpu_at_start) = (Instant::now(), cpu_so_far());
    work();
    Cost { wall: start.elapsed().as_secs_f64(), cpu: Some(cpu_so_far() - cpu_at_start), peak: None }
}

/// The run with the median wall time.
pub fn median_of(runs: usize, run: impl FnMut() -> Result<Cost>) -> Result<Cost> {
    Ok(median(iter::repeat_with(run).take(runs).collect::<Result<_>>()?))
}

/// The median of shaderx's runs and of a peer's. They take turns, so that a change in the machine's speed meets both.
pub fn in_turns(
    runs: usize,
    mut shaderx: impl FnMut() -> Result<Cost>,
    mut peer: impl FnMut() -> Result<Cost>,
) -> Result<(Cost, Cost)> {
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for _ in 0..runs {
        ours.push(shaderx()?);
        theirs.push(peer()?);
    }
    Ok((median(ours), median(theirs)))
}

/// The same for a peer that takes long, and is run once for each item. shaderx runs before each ninth of them.
pub fn in_turns_with_each<T>(
    items: &[T],
    mut shaderx: impl FnMut() -> Result<Cost>,
    mut peer: impl FnMut(&T) -> Result<Cost>,
) -> Result<(Cost, Cost)> {
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for part in items.chunks(items.len().div_ceil(9).max(1)) {
        ours.push(shaderx()?);
        for item in part {
            theirs.push(peer(item)?);
        }
    }
    Ok((median(ours), theirs.into_iter().sum()))
}

pub fn median(mut costs: Vec<Cost>) -> Cost {
    costs.sort_by(|a, b| a.wall.total_cmp(&b.wall));
    costs[costs.len() / 2]
}

fn cpu_seconds(usage: &libc::rusage) -> f64 {
    [usage.ru_utime, usage.ru_stime].iter().map(|time| time.tv_sec as f64 + time.tv_usec as f64 / 1e6).sum()
}
