//! Runs the example.

use std::process::Command;

#[test]
fn prints_the_offsets() {
    let output = Command::new(env!("CARGO_BIN_EXE_layout-check")).output().unwrap();
    let expected = "\
Sun, 16 bytes: direction at 0, power at 12
Sky, 96 bytes: rotation at 0, haze at 48, suns at 64
Probe, 32 bytes: position at 0, enabled at 16
";
    assert_eq!(String::from_utf8_lossy(&output.stdout), expected);
}
