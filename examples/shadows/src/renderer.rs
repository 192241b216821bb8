//! Two passes over the same instances: depth from the sun, and then colour from the camera.

use example_support::{Gpu, begin_pass, depth_test};
use shaderx::host::Program;
use shaderx::host::gpu::Buffer;
use wgpu::BufferUsages;

use crate::scene;
use crate::shaders::{shadow, surface};

/// One program for each pass.
pub const PROGRAMS: [Program; 2] = [shadow::PROGRAM, surface::PROGRAM];

pub struct Renderer {
    format: wgpu::TextureFormat,
    shadow_pipeline: wgpu::RenderPipeline,
    surface_pipeline: wgpu::RenderPipeline,
    vertices: Buffer<[surface::Vertex]>,
    vertex_count: u32,
    instances: Buffer<[surface::Instance]>,
    frame: Buffer<surface::Frame>,
    frame_group: surface::set0::BindGroup,
    shadow_map: wgpu::TextureView,
    shadow_map_group: surface::set1::BindGroup,
}

impl Renderer {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let device = &gpu.device;
        let cube = scene::cube();
        let frame = Buffer::new(device, BufferUsages::UNIFORM, &surface::Frame::default());
        let shadow_map = gpu.depth_buffer([1024; 2]);
        let shadow_map_sampler = &device.create_sampler(&wgpu::SamplerDescriptor {
            compare: Some(wgpu::CompareFunction::LessEqual),
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            ..Default::default()
        });
        Self {
            format,
            shadow_pipeline: pipeline(device, &shadow::PROGRAM, &[]),
            surface_pipeline: pipeline(device, &surface::PROGRAM, &[Some(format.into())]),
            vertices: Buffer::from_slice(device, BufferUsages::VERTEX, &cube),
            vertex_count: cube.len() as u32,
            instances: Buffer::from_slice(device, BufferUsages::VERTEX, &scene::instances(0.0)),
            frame_group: surface::set0::Bindings { frame: frame.binding() }.create(device),
            frame,
            shadow_map_group: surface::set1::Bindings { shadow_map: &shadow_map, shadow_map_sampler }.create(device),
            shadow_map,
        }
    }

    /// Takes new code for one of [`PROGRAMS`]. Its bindings are the same, so all else stays.
    pub fn reload(&mut self, device: &wgpu::Device, program: &Program) {
        if program.label == shadow::PROGRAM.label {
            self.shadow_pipeline = pipeline(device, program, &[]);
        } else {
            self.surface_pipeline = pipeline(device, program, &[Some(self.format.into())]);
        }
    }

    pub fn draw(&self, gpu: &Gpu, target: &wgpu::TextureView, depth: &wgpu::TextureView, seconds: f32) {
        let size = target.texture().size();
        let instances = scene::instances(seconds);
        self.frame.write(&gpu.queue, &scene::frame(size.width as f32 / size.height as f32, seconds));
        self.instances.write_slice(&gpu.queue, 0, &instances);

        let draw_instances = |mut pass: wgpu::RenderPass<'_>, pipeline| {
            pass.set_pipeline(pipeline);
            self.frame_group.set(&mut pass);
            pass.set_vertex_buffer(surface::VERTEX_SLOT, self.vertices.slice(..));
            pass.set_vertex_buffer(surface::INSTANCE_SLOT, self.instances.slice(..));
            pass.draw(0..self.vertex_count, 0..instances.len() as u32);
        };
        gpu.submit(|encoder| {
            draw_instances(begin_pass(encoder, None, &self.shadow_map), &self.shadow_pipeline);
            let mut pass = begin_pass(encoder, Some(target), depth);
            self.shadow_map_group.set(&mut pass);
            draw_instances(pass, &self.surface_pipeline);
        });
    }
}

fn pipeline(
    device: &wgpu::Device,
    program: &Program,
    targets: &[Option<wgpu::ColorTargetState>],
) -> wgpu::RenderPipeline {
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        depth_stencil: Some(depth_test()),
        ..program.load(device).render_pipeline(targets)
    })
}
