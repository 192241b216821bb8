//! A kernel with a function constant and a buffer whose length it asks for.

use objc2_metal::*;

use crate::gpu::{self, Gpu, Result};

mod squares {
    shaderx::include_shader!("shaders/squares.comp");
}

const COUNT: u32 = 100;

pub fn run(gpu: &Gpu) -> Result<()> {
    let constants = squares::Overrides { factor: 3 }.constants();
    let stage = squares::COMPUTE.specialized(&constants);
    let pipeline = gpu.compute_pipeline(&stage, &constants)?;

    let values = gpu.buffer(&vec![0; squares::Squares::size_for(COUNT as usize).try_into()?])?;
    let sizes = gpu.buffer(bytemuck::bytes_of(&squares::BufferSizes { squares: values.length() as u32 }))?;
    gpu.submit(|commands| {
        let encoder = commands.computeCommandEncoder().ok_or("no encoder")?;
        encoder.setComputePipelineState(&pipeline);
        // SAFETY: the slots are the kernel's, and the buffers hold its types.
        unsafe {
            encoder.setBuffer_offset_atIndex(Some(&values), 0, squares::metal::SQUARES_BUFFER);
            encoder.setBuffer_offset_atIndex(Some(&sizes), 0, squares::metal::BUFFER_SIZES_BUFFER);
        }
        let groups = stage.workgroups_for([COUNT, 1, 1]);
        encoder.dispatchThreadgroups_threadsPerThreadgroup(gpu::size(groups), gpu::size(stage.workgroup_size));
        encoder.endEncoding();
        Ok(())
    })?;

    assert_eq!(gpu::contents(&values), Vec::from_iter((0..COUNT).map(|index| 3 * index * index)));
    println!("{COUNT} squares are right");
    Ok(())
}
