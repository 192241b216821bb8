//! The passes of a frame: culling, shadows, surfaces and bloom.

use example_support::{Gpu, Result, begin_pass};
use shaderx::host::Program;
use shaderx::host::gpu::{Buffer, PushBuffer};
use wgpu::BufferUsages;

use crate::batch::Batch;
use crate::bloom::Bloom;
use crate::pipelines::{Pipelines, Programs};
use crate::scene;
use crate::shaders::surface::{self, Camera, Pose, Sun};

pub struct Renderer {
    format: wgpu::TextureFormat,
    programs: Programs,
    pipelines: Pipelines,
    pushes: PushBuffer,
    camera: Buffer<Camera>,
    sun: Buffer<Sun>,
    pose: Buffer<Pose>,
    /// For culling, shadows and surfaces alike.
    frame_group: surface::set0::BindGroup,
    shadow_map: wgpu::TextureView,
    shadow_map_group: surface::set2::BindGroup,
    batches: Vec<Batch>,
    depth: wgpu::TextureView,
    bloom: Bloom,
}

impl Renderer {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat, size: [u32; 2]) -> Self {
        let device = &gpu.device;
        let camera = Buffer::new(device, BufferUsages::UNIFORM, &Camera::default());
        let sun = Buffer::new(device, BufferUsages::UNIFORM, &Sun::default());
        let pose = Buffer::new(device, BufferUsages::UNIFORM, &Pose::default());
        let shadow_map = gpu.depth_buffer([2048; 2]);
        let shadow_map_sampler = &device.create_sampler(&wgpu::SamplerDescriptor {
            compare: Some(wgpu::CompareFunction::LessEqual),
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            ..Default::default()
        });
        Self {
            format,
            programs: Programs::BUILT,
            pipelines: Pipelines::new(device, &Programs::BUILT, format),
            pushes: PushBuffer::new(device, &gpu.queue),
            frame_group: surface::set0::Bindings { camera_block: camera.binding(), sun: sun.binding() }.create(device),
            shadow_map_group: surface::set2::Bindings { shadow_map: &shadow_map, shadow_map_sampler }.create(device),
            batches: scene::models().iter().map(|model| Batch::new(device, model, &pose)).collect(),
            depth: gpu.depth_buffer(size),
            bloom: Bloom::new(gpu, size),
            camera,
            sun,
            pose,
            shadow_map,
        }
    }

    pub fn resize(&mut self, gpu: &Gpu, size: [u32; 2]) {
        (self.depth, self.bloom) = (gpu.depth_buffer(size), Bloom::new(gpu, size));
    }

    /// Takes new code for one of the programs. Its bindings are the same, so all else stays.
    pub fn reload(&mut self, device: &wgpu::Device, program: &Program) {
        self.programs.replace(program);
        self.pipelines = Pipelines::new(device, &self.programs, self.format);
    }

    pub fn draw(&self, gpu: &Gpu, target: &wgpu::TextureView, seconds: f32) {
        let size = target.texture().size();
        self.camera.write(&gpu.queue, &scene::camera(size.width as f32 / size.height as f32, seconds));
        self.sun.write(&gpu.queue, &scene::sun());
        self.pose.write(&gpu.queue, &scene::pose(seconds));
        gpu.submit(|encoder| {
            self.cull(&gpu.queue, encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default()));
            self.draw_shadows(begin_pass(encoder, None, &self.shadow_map));
            self.draw_surfaces(begin_pass(encoder, Some(self.bloom.input()), &self.depth));
            self.bloom.draw(encoder, &self.pipelines, &self.pushes, target);
        });
    }

    fn cull(&self, queue: &wgpu::Queue, mut pass: wgpu::ComputePass<'_>) {
        pass.set_pipeline(&self.pipelines.cull);
        self.frame_group.set(&mut pass);
        for batch in &self.batches {
            batch.cull(queue, &mut pass);
        }
    }

    fn draw_shadows(&self, mut pass: wgpu::RenderPass<'_>) {
        self.frame_group.set(&mut pass);
        for batch in &self.batches {
            batch.draw_shadows(&mut pass, &self.pipelines);
        }
    }

    fn draw_surfaces(&self, mut pass: wgpu::RenderPass<'_>) {
        self.frame_group.set(&mut pass);
        self.shadow_map_group.set(&mut pass);
        for batch in &self.batches {
            batch.draw_surfaces(&mut pass, &self.pipelines, &self.pushes);
        }
    }

    /// How many objects the last frame drew, and how many there are.
    pub fn count_objects(&self, gpu: &Gpu) -> Result<(u32, u32)> {
        let mut total = (0, 0);
        for batch in &self.batches {
            let (drawn, all) = batch.count_objects(gpu)?;
            total = (total.0 + drawn, total.1 + all);
        }
        Ok(total)
    }
}
