//! GPU culling in WGSL, skinned surfaces in GLSL, shadows in HLSL and bloom in Slang. Saving a shader changes the
//! picture while it runs.
//!
//! `cargo run -p renderer` opens a window, and `cargo run -p renderer FILE` saves one frame as a PNG.

mod batch;
mod bloom;
mod pipelines;
mod renderer;
mod scene;
mod window;

use std::env;
use std::path::Path;

use example_support::{COLOR_FORMAT, Gpu, Result};

use self::pipelines::Programs;
use self::renderer::Renderer;

/// The programs are included together, so they share their structs and their equal sets.
mod shaders {
    shaderx::include_shader!("shaders");
}

fn main() -> Result {
    match env::args_os().nth(1) {
        Some(path) => save_frame(Path::new(&path)),
        None => window::run(),
    }
}

fn save_frame(path: &Path) -> Result {
    const SIZE: [u32; 2] = [768, 480];
    let gpu = Gpu::headless(&Programs::BUILT.all())?;
    let renderer = Renderer::new(&gpu, COLOR_FORMAT, SIZE);
    gpu.capture(SIZE, |target| renderer.draw(&gpu, target, 0.0))?.save(path)?;
    let (drawn, all) = renderer.count_objects(&gpu)?;
    println!("drew {drawn} of {all} objects");
    Ok(())
}
