use example_support::{COLOR_FORMAT, Gpu, begin_pass, depth_test};
use shaderx::bytemuck::{self, Pod};
use shaderx::host::Program;
use shaderx::host::gpu::{Buffer, Shaders};
use wgpu::BufferUsages;

pub(super) const STORAGE: BufferUsages = BufferUsages::STORAGE.union(BufferUsages::COPY_SRC);

/// A device with no more than the program says that it needs.
pub(super) fn gpu_for(program: &Program) -> Gpu {
    Gpu::headless(&[*program]).unwrap()
}

pub(super) fn uniform<T: Pod>(gpu: &Gpu, value: &T) -> Buffer<T> {
    Buffer::new(&gpu.device, BufferUsages::UNIFORM, value)
}

pub(super) fn storage<T: Pod>(gpu: &Gpu, value: &T) -> Buffer<T> {
    Buffer::new(&gpu.device, STORAGE, value)
}

pub(super) fn read<T: Pod>(gpu: &Gpu, buffer: &Buffer<T>) -> T {
    bytemuck::pod_read_unaligned(&gpu.read(buffer).unwrap()[..size_of::<T>()])
}

/// Runs one workgroup, after `bind`.
pub(super) fn dispatch(gpu: &Gpu, shaders: &Shaders, bind: impl FnOnce(&mut wgpu::ComputePass<'_>)) {
    gpu.submit(|encoder| {
        let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default());
        pass.set_pipeline(&shaders.create_compute_pipeline());
        bind(&mut pass);
        pass.dispatch_workgroups(1, 1, 1);
    });
}

/// Draws three vertices of the second instance, after `bind`, and returns the colour in the middle.
pub(super) fn draw(gpu: &Gpu, program: &Program, bind: impl FnOnce(&mut wgpu::RenderPass<'_>)) -> [u8; 3] {
    const SIZE: [u32; 2] = [64; 2];
    let pipeline = gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        depth_stencil: Some(depth_test()),
        ..program.load(&gpu.device).render_pipeline(&[Some(COLOR_FORMAT.into())])
    });
    let record = |target: &wgpu::TextureView| {
        gpu.submit(|encoder| {
            let mut pass = begin_pass(encoder, Some(target), &gpu.depth_buffer(SIZE));
            pass.set_pipeline(&pipeline);
            bind(&mut pass);
            pass.draw(0..3, 1..2);
        });
    };
    gpu.capture(SIZE, record).unwrap().at(32, 32)
}
