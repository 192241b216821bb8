//! A scene with shadows and instancing. Saving a shader changes the picture while it runs.
//!
//! `cargo run -p shadows` opens a window, and `cargo run -p shadows FILE` saves one frame as a PNG.

mod renderer;
mod scene;
mod window;

use std::env;
use std::path::Path;

use example_support::{COLOR_FORMAT, Gpu, Result};

use self::renderer::{PROGRAMS, Renderer};

/// Both programs are included together, so they share their vertex structs and their set 0.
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
    let gpu = Gpu::headless(&PROGRAMS)?;
    let renderer = Renderer::new(&gpu, COLOR_FORMAT);
    gpu.capture(SIZE, |target| renderer.draw(&gpu, target, &gpu.depth_buffer(SIZE), 0.0))?.save(path)
}
