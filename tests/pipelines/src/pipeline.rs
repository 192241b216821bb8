//! Creates one pipeline from nothing but a generated `PROGRAM` and its colour targets.

use shaderx::compiler::model::{self, Stage, Type};
use shaderx::host::{EntryPoint, Module, Program, Stages};
use shaderx_tests::gpu::webgpu;
use shaderx_tests::shader;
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

/// `linked` is the same shaders, with a partner if one of the two stages is missing.
pub fn create(devices: &mut Devices, program: &Program, linked: &model::Program) -> Result<(), String> {
    let device = devices.get(program)?;
    let errors = device.push_error_scope(wgpu::ErrorFilter::Validation);
    if program.compute.is_some() {
        program.load(&device).create_compute_pipeline();
    } else {
        let targets = if program.fragment.is_some() { color_targets(linked) } else { Vec::new() };
        let depth_stencil = wgpu::DepthStencilState {
            format: TextureFormat::Depth32Float,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Less),
            stencil: Default::default(),
            bias: Default::default(),
        };
        _ = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            depth_stencil: Some(depth_stencil),
            ..with_vertex_stage(program, linked)?.load(&device).render_pipeline(&targets)
        });
    }
    pollster::block_on(errors.pop()).map_or(Ok(()), |error| Err(error.to_string()))
}

/// A lone fragment shader gets the vertex stage that it was linked with. Its layout stays the generated one.
fn with_vertex_stage(program: &Program, linked: &model::Program) -> Result<Program, String> {
    let (None, Some(fragment)) = (program.vertex, program.fragment) else { return Ok(*program) };
    let module = |code| Ok(Module { wgsl: Some(shader::wgsl(code)?.source.clone().leak()), msl: None });
    let modules = linked.code.iter().map(module).collect::<Result<Vec<_>, String>>()?.leak();
    let partner = linked.interface.entry_points.get(1).ok_or("no vertex stage could be made for it")?;
    let wgsl_entry_point = partner.wgsl_name.clone().leak();
    let vertex = EntryPoint { kind: Stages::VERTEX, module: partner.module, wgsl_entry_point, ..fragment };
    Ok(Program { modules, ..program.with(vertex) })
}

/// A target for each output, in a format that its type can be written to.
fn color_targets(linked: &model::Program) -> Vec<Option<wgpu::ColorTargetState>> {
    let fragment = linked.interface.entry_points.iter().filter(|entry| entry.stage == Stage::Fragment);
    let mut targets = Vec::new();
    for output in fragment.flat_map(|entry| &entry.outputs).filter(|output| output.active) {
        let (element, count) = match &output.ty {
            Type::Array { element, len, .. } => (&**element, len.unwrap_or(1)),
            other => (other, 1),
        };
        let format = match element {
            Type::Scalar(scalar) | Type::Vector { scalar, .. } if scalar.is_signed() => TextureFormat::R32Sint,
            Type::Scalar(scalar) | Type::Vector { scalar, .. } if scalar.is_integer() => TextureFormat::R32Uint,
            _ => TextureFormat::R16Float,
        };
        let (first, end) = (output.location as usize, (output.location + count) as usize);
        targets.resize(end.max(targets.len()), None);
        targets[first..end].fill(Some(format.into()));
    }
    targets
}
