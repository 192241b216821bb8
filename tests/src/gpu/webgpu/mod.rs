//! Runs the WGSL through wgpu, with layouts made from the reflection.

mod bindings;
mod resources;

use std::sync::LazyLock;

use shaderx::compiler::model::{Program, Value, Wgsl};
use shaderx::layout::Scalar;
use wgpu::util::DeviceExt;

use self::bindings::Bindings;
use super::layout::attribute;
use super::texture::{Format, Texture};
use super::workload::Shader;
use super::{Readback, Workload};
use crate::{shader, tools, wgsl};

/// A wgpu device with every stable feature of its adapter.
pub struct Gpu {
    /// The adapter, for a device with less.
    pub adapter: wgpu::Adapter,
    /// The device.
    pub device: wgpu::Device,
    /// Its queue.
    pub queue: wgpu::Queue,
}

/// The software driver's device, which all threads share.
pub fn gpu() -> &'static Gpu {
    static GPU: LazyLock<Gpu> = LazyLock::new(|| {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
            backends: wgpu::Backends::VULKAN,
            flags: wgpu::InstanceFlags::empty(),
            ..wgpu::InstanceDescriptor::new_without_display_handle()
        });
        let options = wgpu::RequestAdapterOptions { force_fallback_adapter: true, ..Default::default() };
        let adapter = pollster::block_on(instance.request_adapter(&options));
        let adapter = adapter.unwrap_or_else(|error| tools::missing("lavapipe", error));
        let descriptor = wgpu::DeviceDescriptor {
            required_features: adapter.features() - wgpu::Features::all_experimental_mask(),
            required_limits: adapter.limits(),
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).expect("a wgpu device");
        Gpu { adapter, device, queue }
    });
    &GPU
}

/// Lets a device have ray queries.
pub fn experimental_features() -> wgpu::ExperimentalFeatures {
    // SAFETY: a fault in them can only fail a test.
    unsafe { wgpu::ExperimentalFeatures::enabled() }
}

/// A module that the driver gets as it is. Its bindings must have no gaps, since wgpu closes those.
pub fn pass_through(device: &wgpu::Device, spirv: &[u32], entry_point: &str) -> wgpu::ShaderModule {
    let entry_points =
        vec![wgpu::PassthroughShaderEntryPoint { name: entry_point.into(), workgroup_size: (0, 0, 0) }].into();
    let descriptor =
        wgpu::ShaderModuleDescriptorPassthrough { entry_points, spirv: Some(spirv.into()), ..Default::default() };
    // SAFETY: as above.
    unsafe { device.create_shader_module_passthrough(descriptor) }
}

/// Runs `program`'s WGSL. The error is wgpu's complaint, or shaderx's refusal.
pub fn run(workload: &Workload, program: &Program) -> Result<Readback, String> {
    // naga's writers panic on some valid WGSL, which shaderx must therefore avoid.
    shader::guard(|| Ok(execute(workload, program))).map_err(|panic| format!("wgpu: {panic}"))?
}

fn execute(workload: &Workload, program: &Program) -> Result<Readback, String> {
    let stages = workload.shaders.iter().map(|shader| Ok((shader, shader.wgsl(program)?)));
    let stages = stages.collect::<Result<Vec<_>, String>>()?;
    let gpu = gpu();
    let scopes = [wgpu::ErrorFilter::Internal, wgpu::ErrorFilter::Validation].map(|f| gpu.device.push_error_scope(f));
    let stages: Vec<_> = stages.into_iter().map(|(shader, wgsl)| Stage::new(workload, shader, wgsl)).collect();
    let bindings = Bindings::new(gpu, workload);
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    let attachments = match &stages[..] {
        [vertex, fragment] => Some(gpu.draw(&mut encoder, workload, &bindings, vertex, fragment)),
        _ => {
            gpu.dispatch(&mut encoder, workload, &bindings, &stages[0]);
            None
        }
    };
    gpu.queue.submit([encoder.finish()]);
    let errors: Vec<_> = scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).collect();
    if let Some(error) = errors.first() {
        return Err(format!("wgpu: {error}"));
    }
    let mut readback = Readback { resources: bindings.read(gpu, workload), ..Readback::default() };
    if let Some(Attachments { colors, depth }) = attachments {
        let colors = colors.iter().enumerate();
        readback.colors = colors.filter_map(|(at, view)| Some((at, gpu.read_texture(view.as_ref()?)))).collect();
        if workload.has_depth_to_read() {
            readback.depth = gpu.read_texture(&depth);
        }
    }
    Ok(readback)
}

struct Stage<'a> {
    module: wgpu::ShaderModule,
    entry: &'a str,
    constants: Vec<(&'a str, f64)>,
}

impl<'a> Stage<'a> {
    fn new(workload: &Workload<'a>, shader: &Shader<'a>, wgsl: &Wgsl) -> Self {
        let source = wgpu::ShaderSource::Wgsl(wgsl::native_source(wgsl).into());
        Self {
            module: gpu().device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
            entry: &shader.entry.wgsl_name,
            constants: constants(workload, shader),
        }
    }

    fn options(&self) -> wgpu::PipelineCompilationOptions<'_> {
        wgpu::PipelineCompilationOptions { constants: &self.constants, ..Default::default() }
    }
}

/// The constants that are set for one stage, by their keys.
pub(super) fn constants<'a>(workload: &Workload<'a>, shader: &Shader) -> Vec<(&'a str, f64)> {
    let overrides = workload.interface.overrides.iter().filter(|it| it.modules.contains(&shader.entry.module));
    overrides.filter_map(|it| Some((&*it.wgsl_key, number(*workload.constants.get(&it.id)?)))).collect()
}

/// A constant as WebGPU takes it.
pub fn number(value: Value) -> f64 {
    let bits = value.bits as u32;
    match value.scalar {
        Scalar::F16 => half::f16::from_bits(bits as u16).into(),
        Scalar::F32 => f32::from_bits(bits).into(),
        Scalar::I32 => bits.cast_signed().into(),
        _ => bits.into(),
    }
}

struct Attachments {
    colors: Vec<Option<wgpu::TextureView>>,
    depth: wgpu::TextureView,
}

impl Gpu {
    fn dispatch(&self, encoder: &mut wgpu::CommandEncoder, workload: &Workload, bindings: &Bindings, stage: &Stage) {
        let pipeline = self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: Some(&bindings.layout),
            module: &stage.module,
            entry_point: Some(stage.entry),
            compilation_options: stage.options(),
            cache: None,
        });
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&pipeline);
        (0..).zip(&bindings.groups).for_each(|(index, group)| pass.set_bind_group(index, group, &[]));
        bindings.immediates.iter().for_each(|bytes| pass.set_immediates(0, bytes));
        pass.dispatch_workgroups(workload.workgroups, 1, 1);
    }

    fn draw(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        workload: &Workload,
        bindings: &Bindings,
        vertex: &Stage,
        fragment: &Stage,
    ) -> Attachments {
        let pipeline = self.render_pipeline(workload, bindings, vertex, fragment);
        let vertices = self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: None,
            contents: &workload.attributes().1,
            usage: wgpu::BufferUsages::VERTEX,
        });
        let (mut colors, mut resolved) = (Vec::new(), Vec::new());
        for target in workload.targets() {
            colors.push(target.as_ref().map(|it| self.texture(&it.texture)));
            if workload.samples > 1 {
                resolved.push(target.map(|it| self.texture(&it.texture.resolved())));
            }
        }
        let depth = self.texture(&Texture::attachment(Format::DEPTH, workload.samples));
        let mut pass = resources::begin_clearing(encoder, &colors, &resolved, Some(&depth));
        pass.set_pipeline(&pipeline);
        (0..).zip(&bindings.groups).for_each(|(index, group)| pass.set_bind_group(index, group, &[]));
        bindings.immediates.iter().for_each(|bytes| pass.set_immediates(0, bytes));
        pass.set_vertex_buffer(0, vertices.slice(..));
        pass.draw(workload.vertices(), workload.instances());
        drop(pass);
        Attachments { colors: if workload.samples > 1 { resolved } else { colors }, depth }
    }

    fn render_pipeline(
        &self,
        workload: &Workload,
        bindings: &Bindings,
        vertex: &Stage,
        fragment: &Stage,
    ) -> wgpu::RenderPipeline {
        let (scalars, _, stride) = workload.attributes();
        let attributes: Vec<_> = scalars.into_iter().map(|(location, scalar)| attribute(location, scalar)).collect();
        let by_second_source = wgpu::BlendComponent {
            src_factor: wgpu::BlendFactor::Src1,
            dst_factor: wgpu::BlendFactor::Zero,
            operation: wgpu::BlendOperation::Add,
        };
        let blend = wgpu::BlendState { color: by_second_source, alpha: by_second_source };
        let blend = workload.is_dual_source().then_some(blend);
        let target = |format: Format| wgpu::ColorTargetState { blend, ..format.wgpu.into() };
        let targets: Vec<_> = workload.targets().iter().map(|t| Some(target(t.as_ref()?.texture.format))).collect();
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: Some(&bindings.layout),
            vertex: wgpu::VertexState {
                module: &vertex.module,
                entry_point: Some(vertex.entry),
                compilation_options: vertex.options(),
                buffers: &[Some(wgpu::VertexBufferLayout {
                    array_stride: stride.into(),
                    step_mode: wgpu::VertexStepMode::Vertex,
                    attributes: &attributes,
                })],
            },
            fragment: Some(wgpu::FragmentState {
                module: &fragment.module,
                entry_point: Some(fragment.entry),
                compilation_options: fragment.options(),
                targets: &targets,
            }),
            depth_stencil: Some(resources::always_written(Format::DEPTH.wgpu)),
            primitive: wgpu::PrimitiveState {
                front_face: if workload.clockwise { wgpu::FrontFace::Cw } else { wgpu::FrontFace::Ccw },
                ..Default::default()
            },
            multisample: wgpu::MultisampleState { count: workload.samples, ..Default::default() },
            multiview_mask: None,
            cache: None,
        })
    }
}
