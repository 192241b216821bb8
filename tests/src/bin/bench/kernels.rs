//! The emitted WGSL against the raw SPIR-V, on one driver and with no added checks on either side.

use std::path::Path;

use shaderx::compiler::Options;
use shaderx::compiler::model::{Interface, ResourceKind};
use shaderx_tests::gpu::webgpu::{Gpu, gpu};
use shaderx_tests::shader::{self, Shader};
use shaderx_tests::spirv::Flavor;
use wgpu::util::DeviceExt;

use crate::measure::{self, Cost};
use crate::{Bench, Result, report, repository, shaders};

const WORKGROUPS: u32 = 1024;
const BUFFER_SIZE: usize = 8 << 20;
const UNIFORM_SIZE: u64 = 16 << 10;
const RUNS: usize = 21;

pub fn compare(_: &Bench) -> Result {
    let paths = shaders::files_under(&repository().join("tests/bench/kernels"))?;
    for (path, shader) in paths.iter().zip(Shader::compile_all(&paths, Flavor::PLAIN)) {
        compare_kernel(path, shader?)?;
    }
    Ok(())
}

fn compare_kernel(path: &Path, shader: Shader) -> Result {
    let program = shader::translate(std::slice::from_ref(&shader), &Options::default()).map_err(String::from)?;
    let wgsl = shader::wgsl(&program.code[0]).map_err(String::from)?;
    let gpu = gpu();
    let wgsl =
        wgpu::ShaderModuleDescriptor { label: None, source: wgpu::ShaderSource::Wgsl(wgsl.source.as_str().into()) };
    let entry = &program.interface.entry_points[0];
    let entry_points = [wgpu::PassthroughShaderEntryPoint { name: "main".into(), workgroup_size: (64, 1, 1) }];
    let spirv = wgpu::ShaderModuleDescriptorPassthrough {
        spirv: Some(shader.spirv.as_slice().into()),
        entry_points: entry_points.as_slice().into(),
        ..Default::default()
    };
    // SAFETY: the kernels stay inside their buffers, and their loops end.
    let (wgsl, spirv) = unsafe {
        let unchecked = wgpu::ShaderRuntimeChecks::unchecked();
        (gpu.device.create_shader_module_trusted(wgsl, unchecked), gpu.device.create_shader_module_passthrough(spirv))
    };
    let sides = [(&wgsl, entry.wgsl_name.as_str()), (&spirv, "main")];
    let [wgsl, spirv] = sides.map(|(module, entry)| Pipeline::new(gpu, &program.interface, module, entry));

    // The two take turns, so that a change in the machine's load meets both.
    let (ours, raw): (Vec<_>, Vec<_>) = (0..RUNS).map(|_| (wgsl.run(gpu), spirv.run(gpu))).unzip();
    let (found, expected) = (wgsl.output(gpu)?, spirv.output(gpu)?);
    let agree = found.iter().zip(&expected).all(|(a, b)| (a - b).abs() <= 1e-3 * (1.0 + b.abs()));
    if !agree || expected.iter().all(|&value| value == 0.0) {
        return Err(format!("{}: the results differ, or are all zero", path.display()).into());
    }
    let name = path.file_stem().unwrap_or_default().display();
    report::row(&format!("Running `{name}`"), measure::median(ours), &[("raw SPIR-V", measure::median(raw))]);
    Ok(())
}

/// A kernel that reads binding 0 and writes binding 1, with buffers of its own.
struct Pipeline {
    pipeline: wgpu::ComputePipeline,
    group: wgpu::BindGroup,
    output: wgpu::Buffer,
}

impl Pipeline {
    fn new(Gpu { device, .. }: &Gpu, interface: &Interface, module: &wgpu::ShaderModule, entry: &str) -> Self {
        use wgpu::{BufferBindingType, BufferUsages};
        let buffer = |values: Vec<f32>, usage| {
            let contents = bytemuck::cast_slice(&values);
            device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
        };
        let values = (0..BUFFER_SIZE / 4).map(|index| (index * 37 % 101) as f32 / 400.0).collect();
        let input = buffer(values, BufferUsages::UNIFORM | BufferUsages::STORAGE);
        let output = buffer(vec![0.0; BUFFER_SIZE / 4], BufferUsages::STORAGE | BufferUsages::MAP_READ);
        let (input_type, input_size) = match interface.resources[0].kind {
            ResourceKind::Buffer { storage: None, .. } => (BufferBindingType::Uniform, UNIFORM_SIZE),
            _ => (BufferBindingType::Storage { read_only: true }, input.size()),
        };
        let layout_entry = |binding, ty| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::COMPUTE,
            ty: wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None },
            count: None,
        };
        let entries = &[layout_entry(0, input_type), layout_entry(1, BufferBindingType::Storage { read_only: false })];
        let layout = &device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries });
        let input = wgpu::BufferBinding { buffer: &input, offset: 0, size: input_size.try_into().ok() };
        let entries = &[
            wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::Buffer(input) },
            wgpu::BindGroupEntry { binding: 1, resource: output.as_entire_binding() },
        ];
        let group = device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries });
        let layout = wgpu::PipelineLayoutDescriptor { bind_group_layouts: &[Some(layout)], ..Default::default() };
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: Some(&device.create_pipeline_layout(&layout)),
            module,
            entry_point: Some(entry),
            compilation_options: wgpu::PipelineCompilationOptions {
                zero_initialize_workgroup_memory: false,
                ..Default::default()
            },
            cache: None,
        });
        Self { pipeline, group, output }
    }

    fn run(&self, gpu: &Gpu) -> Cost {
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.group, &[]);
        pass.dispatch_workgroups(WORKGROUPS, 1, 1);
        drop(pass);
        let commands = encoder.finish();
        measure::call(|| {
            gpu.queue.submit([commands]);
            gpu.device.poll(wgpu::PollType::wait_indefinitely()).expect("the device is alive");
        })
    }

    fn output(&self, gpu: &Gpu) -> Result<Vec<f32>> {
        self.output.map_async(wgpu::MapMode::Read, .., drop);
        gpu.device.poll(wgpu::PollType::wait_indefinitely())?;
        Ok(bytemuck::cast_slice(&self.output.get_mapped_range(..)?).to_vec())
    }
}
