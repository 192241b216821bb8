//! Creates one pipeline from nothing but a generated `PROGRAM` and its colour targets.

use std::borrow::Borrow;

use shaderx::compiler::driver::{self, Job};
use shaderx::compiler::{self, Options};
use shaderx::host::{EntryPoint, Module, Program, Stages};
use shaderx_tests::gpu::webgpu;
use shaderx_tests::render;
use shaderx_tests::shader::{self, Shader};
use shaderx_tests::spirv::Flavor;
use wgpu::TextureFormat;

/// Devices that have exactly what programs ask for.
#[derive(Default)]
pub struct Devices(Vec<((wgpu::Features, wgpu::Limits), wgpu::Device)>);

impl Devices {
    fn get(&mut self, program: &Program) -> Result<wgpu::Device, String> {
        let needs = (program.required_features(), program.required_limits(wgpu::Limits::default()));
        if let Some((_, device)) = self.0.iter().find(|(known, _)| *known == needs) {
            return Ok(device.clone());
        }
        let (required_features, required_limits) = needs.clone();
        let descriptor = wgpu::DeviceDescriptor { required_features, required_limits, ..Default::default() };
        let (device, _) =
            pollster::block_on(webgpu::gpu().adapter.request_device(&descriptor)).map_err(|error| error.to_string())?;
        self.0.push((needs, device.clone()));
        Ok(device)
    }
}

/// A generated `PROGRAM` with its stages chosen.
pub struct Pipeline {
    program: Program,
    targets: Vec<Option<wgpu::ColorTargetState>>,
}

impl Pipeline {
    pub fn new(program: impl Borrow<Program>, formats: &[Option<TextureFormat>]) -> Self {
        Self { program: *program.borrow(), targets: formats.iter().map(|format| format.map(Into::into)).collect() }
    }

    /// `file` is the program's first.
    pub fn create(&self, devices: &mut Devices, file: &str) -> Result<(), String> {
        let program = match (self.program.vertex, self.program.fragment) {
            (None, Some(fragment)) => with_vertex_stage(&self.program, fragment, file)?,
            _ => self.program,
        };
        let device = devices.get(&self.program)?;
        let errors = device.push_error_scope(wgpu::ErrorFilter::Validation);
        if program.compute.is_some() {
            program.load(&device).create_compute_pipeline();
        } else {
            let depth_stencil = wgpu::DepthStencilState {
                format: TextureFormat::Depth32Float,
                depth_write_enabled: Some(true),
                depth_compare: Some(wgpu::CompareFunction::Less),
                stencil: Default::default(),
                bias: Default::default(),
            };
            _ = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                depth_stencil: Some(depth_stencil),
                ..program.load(&device).render_pipeline(&self.targets)
            });
        }
        pollster::block_on(errors.pop()).map_or(Ok(()), |error| Err(error.to_string()))
    }
}

/// A lone fragment stage is linked with a vertex stage that is written for it. The layout stays the generated one.
fn with_vertex_stage(program: &Program, fragment: EntryPoint, file: &str) -> Result<Program, String> {
    let own = shader::guard(|| driver::compile(&[Job::new(file)]).remove(0).module)?;
    let alone = shader::guard(|| compiler::translate(std::slice::from_ref(&own), &Options::default()))?.interface;
    let reflected = alone.entry_points.iter().find(|entry| entry.wgsl_name == fragment.wgsl_entry_point);
    let text = render::vertex_partner(&reflected.ok_or("the entry point is not in its file")?.inputs);
    let partner = Shader::compile_texts(&[("partner.vert".to_owned(), text)], Flavor::PLAIN).remove(0)?.module()?;
    let linked = shader::guard(|| compiler::translate(&[own, partner], &Options::default()))?;
    let partner = linked.interface.entry_points.last().ok_or("there is no entry point")?;
    let module = |code| Ok(Module { wgsl: Some(shader::wgsl(code)?.source.clone().leak()), ..Module::default() });
    let modules = linked.code.iter().map(module).collect::<Result<Vec<_>, String>>()?.leak();
    let wgsl_entry_point = partner.wgsl_name.clone().leak();
    let vertex = EntryPoint { kind: Stages::VERTEX, module: partner.module, wgsl_entry_point, ..fragment };
    Ok(Program { modules, ..program.with(vertex) })
}
