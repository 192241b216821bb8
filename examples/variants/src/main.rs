//! One shader in six variants, chosen by a typed selector. Its curves come from another package.
//!
//! `cargo run -p variants`

mod develop {
    shaderx::include_shader!("shaders/develop");
}

use develop::{Curve, Pixel, Variant};
use example_support::{Gpu, Result};
use shaderx::bytemuck;
use shaderx::host::gpu::Buffer;
use wgpu::BufferUsages;

const LIGHT: [f32; 3] = [0.25, 1.0, 4.0];

fn main() -> Result {
    let gpu = Gpu::headless(&[develop::PROGRAM])?;
    for &variant in Variant::ALL {
        let color = develop_on_gpu(&gpu, variant)?;
        println!("{variant:?} gives {color:.3?}");
        for (light, channel) in LIGHT.into_iter().zip(color) {
            assert!((develop_on_cpu(variant, light) - channel).abs() < 1e-4);
        }
    }
    Ok(())
}

fn develop_on_gpu(gpu: &Gpu, variant: Variant) -> Result<[f32; 3]> {
    let pipeline = variant.program().load(&gpu.device).create_compute_pipeline();
    let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC;
    let pixel = Buffer::new(&gpu.device, usage, &Pixel { color: LIGHT, ..Default::default() });
    // The variants declare the same resources, so they share their structs and bind groups.
    let group = develop::set0::Bindings { pixel: pixel.binding() }.create(&gpu.device);
    gpu.submit(|encoder| {
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&pipeline);
        group.set(&mut pass);
        pass.dispatch_workgroups(1, 1, 1);
    });
    Ok(bytemuck::pod_read_unaligned::<Pixel>(&gpu.read(&pixel)?).color)
}

fn develop_on_cpu(variant: Variant, light: f32) -> f32 {
    let value = match variant.curve {
        Curve::Clamp => light.min(1.0),
        Curve::Reinhard => shader_library::reinhard(light),
        Curve::Film => shader_library::film(light),
    };
    if variant.negative { 1.0 - value } else { value }
}

#[test]
fn every_variant_agrees_with_the_cpu() -> Result {
    main()
}
