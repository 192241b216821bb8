//! Blurs what is bright down a chain of ever smaller textures, adds it back up, and tone-maps the sum.

use example_support::Gpu;
use shaderx::host::gpu::PushBuffer;
use wgpu::LoadOp;

use crate::pipelines::{HDR, Pipelines};
use crate::shaders::bloom::{self, DrawParameters, Step};

const LEVELS: u32 = 6;

struct Level {
    view: wgpu::TextureView,
    as_source: bloom::set0::BindGroup,
}

/// The first level is the picture itself, and each further one is half as wide.
pub struct Bloom(Vec<Level>);

impl Bloom {
    pub fn new(gpu: &Gpu, size: [u32; 2]) -> Self {
        let linear = wgpu::FilterMode::Linear;
        let descriptor = wgpu::SamplerDescriptor { mag_filter: linear, min_filter: linear, ..Default::default() };
        let source_sampler = &gpu.device.create_sampler(&descriptor);
        let level = |index| {
            let view = gpu.attachment(size.map(|side| u32::max(side >> index, 1)), HDR);
            Level { as_source: bloom::set0::Bindings { source: &view, source_sampler }.create(&gpu.device), view }
        };
        Self((0..LEVELS).map(level).collect())
    }

    /// What the scene is to be drawn into.
    pub fn input(&self) -> &wgpu::TextureView {
        &self.0[0].view
    }

    pub fn draw(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        pipelines: &Pipelines,
        pushes: &PushBuffer,
        target: &wgpu::TextureView,
    ) {
        let mut run = |pipeline, source: &Level, view, load, step: Step| {
            let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
            let attachment = wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops };
            let descriptor =
                wgpu::RenderPassDescriptor { color_attachments: &[Some(attachment)], ..Default::default() };
            let mut pass = encoder.begin_render_pass(&descriptor);
            pass.set_pipeline(pipeline);
            source.as_source.set(&mut pass);
            // Slang's `SV_VertexID` counts from the draw's first vertex, which WebGPU does not tell a shader.
            bloom::set_push_constants(
                &mut pass,
                pushes,
                &step,
                &DrawParameters { base_vertex: 0, ..Default::default() },
            );
            pass.draw(0..3, 0..1);
        };
        let clear = LoadOp::Clear(wgpu::Color::BLACK);
        for (index, pair) in self.0.windows(2).enumerate() {
            let threshold = if index == 0 { 1.0 } else { 0.0 };
            run(&pipelines.blur, &pair[0], &pair[1].view, clear, Step { threshold, gain: 1.0 });
        }
        for pair in self.0.windows(2).rev() {
            run(&pipelines.blur, &pair[1], &pair[0].view, LoadOp::Load, Step { threshold: 0.0, gain: 0.7 });
        }
        run(&pipelines.tone_map, &self.0[0], target, clear, Step { threshold: 0.0, gain: 1.6 });
    }
}
