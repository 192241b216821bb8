//! Draws a fan through ash, and saves a PNG. Every binding, offset, format and size is generated.
//!
//! `cargo run -p vulkan-host [FILE]`

mod gpu;
mod pipeline;

use std::env;
use std::f32::consts::TAU;
use std::path::PathBuf;

use ash::vk;
use bytemuck::{bytes_of, cast_slice};
use example_support::Result;

use self::gpu::Gpu;
use self::pipeline::Pipeline;

mod fan {
    shaderx::include_shader!("shaders/fan");
}

const BLADES: u8 = 4;

fn main() -> Result {
    let path = env::args_os().nth(1).map_or_else(|| "fan.png".into(), PathBuf::from);
    // SAFETY: the objects are of one device, the GPU is waited for, and the end of the process frees them.
    let image = unsafe {
        let gpu = Gpu::new()?;
        let device = &gpu.device;
        let overrides = fan::Overrides { levels: 5 };
        let pipeline = Pipeline::new(device, &fan::PROGRAM, &overrides.constants())?;

        let corners = [
            fan::Vertex { position: [0.0, 0.0], color: [0, 0, 255, 255] },
            fan::Vertex { position: [0.9, -0.4], color: [255, 0, 0, 255] },
            fan::Vertex { position: [0.9, 0.4], color: [0, 255, 0, 255] },
        ];
        let vertices = gpu.buffer(vk::BufferUsageFlags::VERTEX_BUFFER, cast_slice(&corners))?;
        let grade = fan::Grade { gain: 1.25, lift: [0.0, 0.0, 0.1], ..Default::default() };
        let grade = gpu.buffer(vk::BufferUsageFlags::UNIFORM_BUFFER, bytes_of(&grade))?;
        pipeline.write_buffer(device, &fan::vulkan::DESCRIPTORS[0], grade.handle);

        gpu.capture(|commands| {
            pipeline.bind(device, commands);
            device.cmd_bind_vertex_buffers(commands, fan::VERTEX_SLOT, &[vertices.handle], &[0]);
            for index in 0..BLADES {
                let turn = f32::from(index) / f32::from(BLADES);
                let blade = fan::Blade { angle: turn * TAU, brightness: 1.0 - 0.6 * turn };
                let range = fan::vulkan::PUSH_CONSTANTS[0];
                let stages = vk::ShaderStageFlags::from_raw(range.stages);
                device.cmd_push_constants(commands, pipeline.layout, stages, range.offset, bytes_of(&blade));
                device.cmd_draw(commands, corners.len() as u32, 1, 0, 0);
            }
        })?
    };
    image.save(&path)
}
