//! What the macros say about mistakes, and where they point. `TRYBUILD=overwrite` records new messages.

use std::path::Path;
use std::{env, fs};

#[test]
fn messages() {
    let cases = trybuild::TestCases::new();
    cases.compile_fail("tests/ui/*.rs");
    drop(cases);

    let out_dir = Path::new(env!("CARGO_TARGET_TMPDIR")).join("messages");
    let folder = out_dir.join("shaderx/rust");
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("index"), "shaders/lit\0a\0shaders/post/blur.comp\0b\0shaders/post/\0c\0").unwrap();
    // SAFETY: this is the only test of its process.
    unsafe { env::set_var("OUT_DIR", out_dir) };
    trybuild::TestCases::new().compile_fail("tests/ui/built/*.rs");
}
