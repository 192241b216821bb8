//! Runs the example, which checks its own results.

use std::process::Command;

#[test]
fn the_gpu_agrees_with_the_cpu() {
    let output = Command::new(env!("CARGO_BIN_EXE_compute")).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert_eq!(output.stdout, b"1000 particles moved as on the CPU, 297 of them to below the ground\n");
}
