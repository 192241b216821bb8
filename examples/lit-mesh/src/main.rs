//! Draws a lit, textured mesh from GLSL through wgpu, and saves a PNG.
//!
//! `cargo run -p lit-mesh [FILE]`

use std::env;
use std::path::PathBuf;

use example_support::{COLOR_FORMAT, Gpu, Result};
use lit_mesh::{PROGRAMS, SIZE};

fn main() -> Result {
    let path = env::args_os().nth(1).map_or_else(|| "lit.png".into(), PathBuf::from);
    let gpu = Gpu::headless(&PROGRAMS)?;
    gpu.capture(SIZE, |target| lit_mesh::draw(&gpu, target, COLOR_FORMAT))?.save(&path)
}
