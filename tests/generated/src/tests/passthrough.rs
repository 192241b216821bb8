//! Runs a program three ways under one layout: as WGSL, as shaderx's SPIR-V and as `glslc`'s own.

use std::path::Path;
use std::process::Command;
use std::{env, thread};

use example_support::Gpu;
use shaderx::host::{EntryPoint, Program, Stages};
use shaderx_tests::chromium;
use shaderx_tests::spirv::{self, Flavor};
use wgpu::Features;

/// Names the driver of Vulkan's loader.
const DRIVER: &str = "VK_DRIVER_FILES";

#[derive(Clone, Copy, Debug)]
pub(super) enum Code {
    Wgsl,
    Spirv,
    RawSpirv,
}

/// Calls `test` for each code. If the driver lacks a feature, this test runs again in a process that has `SwiftShader`.
pub(super) fn each_code(program: &Program, test: impl Fn(&Gpu, Code)) {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    let adapter = pollster::block_on(instance.request_adapter(&wgpu::RequestAdapterOptions::default())).unwrap();
    let required_features = program.required_features() | Features::PASSTHROUGH_SHADERS;
    let missing = required_features - adapter.features();
    // lavapipe of Mesa 22.3 claims multiview, but draws other views than SwiftShader and Mesa 26 do.
    let is_unreliable =
        required_features.contains(Features::MULTIVIEW) && adapter.get_info().driver_info.contains("Mesa 22.");
    if !missing.is_empty() || is_unreliable {
        assert!(env::var_os(DRIVER).is_none(), "{} lacks {missing}", adapter.get_info().name);
        let mut again = Command::new(env::current_exe().unwrap());
        again.args(["--include-ignored", "--exact", thread::current().name().unwrap()]);
        let run = again.env(DRIVER, chromium::folder().join("vk_swiftshader_icd.json")).output().unwrap();
        let printed = String::from_utf8_lossy(&run.stdout);
        return assert!(printed.contains(" 1 passed"), "{printed}");
    }
    let descriptor = wgpu::DeviceDescriptor {
        required_features,
        required_limits: adapter.limits(),
        experimental_features: shaderx_tests::gpu::webgpu::experimental_features(),
        ..Default::default()
    };
    assert!(program.required_limits(wgpu::Limits::default()).check_limits(&descriptor.required_limits));
    let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).unwrap();
    let gpu = Gpu { adapter, device, queue };
    for code in [Code::RawSpirv, Code::Spirv, Code::Wgsl] {
        if !matches!(code, Code::RawSpirv) || glsl_file(program, Stages::COMPUTE).is_some() || program.vertex.is_some()
        {
            println!("{code:?}");
            test(&gpu, code);
        }
    }
}

fn glsl_file(program: &Program, stage: Stages) -> Option<std::path::PathBuf> {
    let extension = match stage {
        Stages::VERTEX => "vert",
        Stages::FRAGMENT => "frag",
        _ => "comp",
    };
    Some(Path::new(env!("CARGO_MANIFEST_DIR")).join(program.label).with_extension(extension)).filter(|it| it.exists())
}

impl Code {
    /// The module that holds a stage, and the name of the entry point in it.
    pub(super) fn load(self, gpu: &Gpu, program: &Program, stage: &EntryPoint) -> (wgpu::ShaderModule, &'static str) {
        let words = match self {
            Self::Wgsl => return (program.create_shader_module(&gpu.device, stage), stage.wgsl_entry_point),
            Self::Spirv => stage.spirv().module.code.to_vec(),
            Self::RawSpirv => {
                let flavor = Flavor { minor: 5, ..Flavor::PLAIN };
                spirv::compile(&[glsl_file(program, stage.kind).unwrap()], flavor).remove(0).unwrap()
            }
        };
        let name = stage.spirv().entry_point.to_str().unwrap();
        (shaderx_tests::gpu::webgpu::pass_through(&gpu.device, &words, name), name)
    }

    /// Runs one workgroup, after `bind`.
    pub(super) fn dispatch(self, gpu: &Gpu, program: &Program, bind: impl FnOnce(&mut wgpu::ComputePass<'_>)) {
        let ((module, name), shaders) = (self.load(gpu, program, &program.compute.unwrap()), program.load(&gpu.device));
        let descriptor =
            wgpu::ComputePipelineDescriptor { module: &module, entry_point: Some(name), ..shaders.compute_pipeline() };
        gpu.submit(|encoder| {
            let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default());
            pass.set_pipeline(&gpu.device.create_compute_pipeline(&descriptor));
            bind(&mut pass);
            pass.dispatch_workgroups(1, 1, 1);
        });
    }
}
