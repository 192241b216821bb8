//! Runs outside programs, and spreads work over the cores.

use std::io::{self, Write};
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;
use std::thread;

/// Fails a test for want of a judge.
pub fn missing(judge: &str, cause: impl std::fmt::Display) -> ! {
    panic!("{judge} is missing ({cause}); install it with `scripts/setup`")
}

/// Starts a program with its input and output piped.
///
/// # Panics
/// If it is not installed.
pub fn spawn(command: &mut Command) -> Child {
    let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
    child.unwrap_or_else(|error| missing(&command.get_program().to_string_lossy(), error))
}

/// Runs a program that reads all of `input` before it writes. Returns its output, or its complaint.
pub fn pipe(command: &mut Command, input: &[u8]) -> Result<Vec<u8>, String> {
    let mut child = spawn(command.stderr(Stdio::piped()));
    // A program that stops reading says why on stderr.
    let _: io::Result<()> = child.stdin.take().expect("stdin is piped").write_all(input);
    let output = child.wait_with_output().map_err(|error| error.to_string())?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    let program = command.get_program().to_string_lossy();
    Err(format!("{program}: {} ({})", String::from_utf8_lossy(&output.stderr).trim(), output.status))
}

/// Maps `items` on all cores, and keeps their order.
pub fn parallel_map<'a, T: Sync, U: Send>(items: &'a [T], map: impl Fn(&'a T) -> U + Sync) -> Vec<U> {
    let mut results: Vec<Option<U>> = items.iter().map(|_| None).collect();
    let queue = Mutex::new(items.iter().zip(&mut results));
    let next = || queue.lock().expect("nothing panics under this lock").next();
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(|| std::iter::from_fn(next).for_each(|(item, result)| *result = Some(map(item))));
        }
    });
    results.into_iter().flatten().collect()
}
