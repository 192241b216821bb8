//! A WGSL shader with an import and four variants, which draws in the terminal.
//!
//! `cargo run -p wgsl-shapes` draws each variant. With `-- watch` it draws again whenever a shader is saved.

mod draw {
    shaderx::include_shader!("shaders/draw");
}

use std::time::Duration;

use draw::{HEIGHT, Variant, WIDTH};
use example_support::{Gpu, Result};
use shaderx::bytemuck;
use shaderx::host::Program;
use shaderx::host::gpu::Buffer;
use shaderx::reload::Watcher;
use wgpu::BufferUsages;

fn main() -> Result {
    let gpu = Gpu::headless(&[draw::PROGRAM])?;
    for variant in Variant::ALL {
        println!("{variant:?}\n{}", picture(&gpu, &variant.program())?);
    }
    if std::env::args().any(|argument| argument == "watch") {
        let mut watcher = Watcher::new(draw::PROGRAM)?;
        while let Some(update) = watcher.wait(Duration::MAX) {
            match update {
                Ok(program) => println!("{}", picture(&gpu, &program)?),
                Err(held_back) => eprintln!("{held_back}"),
            }
        }
    }
    Ok(())
}

fn picture(gpu: &Gpu, program: &Program) -> Result<String> {
    let pipeline = program.load(&gpu.device).create_compute_pipeline();
    let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC;
    let covered = Buffer::from_slice(&gpu.device, usage, &[0; (WIDTH * HEIGHT) as usize]);
    let group = draw::set0::Bindings { covered: covered.binding() }.create(&gpu.device);
    gpu.submit(|encoder| {
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&pipeline);
        group.set(&mut pass);
        let [x, y, z] = draw::COMPUTE.workgroups_for([WIDTH, HEIGHT, 1]);
        pass.dispatch_workgroups(x, y, z);
    });
    let cells: Vec<u32> = gpu.read(&covered)?.chunks(size_of::<u32>()).map(bytemuck::pod_read_unaligned).collect();
    let line =
        |row: &[u32]| row.iter().map(|&cell| if cell == 0 { '.' } else { '#' }).chain(['\n']).collect::<String>();
    Ok(cells.chunks(WIDTH as usize).map(line).collect())
}

#[test]
fn every_variant_covers_its_area() -> Result {
    let gpu = Gpu::headless(&[draw::PROGRAM])?;
    for &variant in Variant::ALL {
        let unit_area = match variant.shape {
            draw::Shape::Disc => std::f32::consts::PI,
            draw::Shape::Square => 4.0,
        };
        let hole = if variant.hollow { draw::RADIUS - draw::WALL } else { 0.0 };
        let expected = unit_area * (draw::RADIUS.powi(2) - hole.powi(2));
        let cells = picture(&gpu, &variant.program())?.matches('#').count();
        let area = 4.0 * cells as f32 / (WIDTH * HEIGHT) as f32;
        assert!((area - expected).abs() < 0.05, "{variant:?} covers {area}, not {expected}");
    }
    Ok(())
}
