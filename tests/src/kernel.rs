//! Runs a compute entry point on both targets, with the buffers of set 0 given as bytes.

use std::collections::BTreeMap;

use shaderx::compiler::model::{Program, Value};

use crate::gpu::{Platform, Readback, Workload, vulkan, webgpu};
use crate::{msl, shader, vulkan_target};

/// A program that reads binding 0 and writes binding 1.
pub struct Kernel<'a> {
    /// Its SPIR-V.
    pub spirv: &'a [u32],
    /// Its translation.
    pub program: &'a Program,
    /// What the two buffers hold at the start.
    pub buffers: [Vec<u8>; 2],
    /// The bits of the specialization constants that are set, by id.
    pub constants: &'a BTreeMap<u32, u32>,
}

/// The output buffer after a run, or what went wrong.
pub type Output = Result<Vec<u8>, String>;

impl Kernel<'_> {
    /// Runs the raw SPIR-V on Vulkan.
    pub fn run_spirv(&self) -> Output {
        self.run_on_gpu(vulkan::run)
    }

    /// Validates what the target `spirv` wrote, and runs it on Vulkan.
    pub fn run_target_spirv(&self) -> Output {
        let spirv = shader::spirv(&self.program.code[0])?;
        vulkan_target::check(spirv)?;
        Kernel { spirv: &spirv.words, buffers: self.buffers.clone(), ..*self }.run_spirv()
    }

    /// Runs the WGSL on wgpu.
    pub fn run_wgsl(&self) -> Output {
        self.run_wgsl_on(Platform::Native)
    }

    /// Runs the WGSL on wgpu or in the browser.
    pub fn run_wgsl_on(&self, platform: Platform) -> Output {
        self.run_on_gpu(|workload| platform.run_wgsl(workload, self.program))
    }

    /// Runs the Metal code of each kernel on the CPU.
    pub fn run_msl(kernels: &[&Self]) -> Vec<Output> {
        Self::run_dispatches(kernels.iter().map(|kernel| kernel.dispatch()).collect())
    }

    /// The same, compiled as Metal's compiler may: optimised, with fast math, and with signed overflow undefined.
    pub fn run_msl_optimised(kernels: &[&Self]) -> Vec<Output> {
        let optimised = |dispatch| msl::Dispatch { optimised: true, ..dispatch };
        Self::run_dispatches(kernels.iter().map(|kernel| kernel.dispatch().map(optimised)).collect())
    }

    fn run_dispatches(dispatches: Vec<Result<msl::Dispatch, String>>) -> Vec<Output> {
        let mut outputs = msl::run_all(&dispatches.iter().flatten().cloned().collect::<Vec<_>>()).into_iter();
        let output = |dispatch: Result<_, String>| {
            dispatch?;
            Ok(outputs.next().expect("one result for each dispatch")?.swap_remove(1))
        };
        dispatches.into_iter().map(output).collect()
    }

    /// Of several entry points, the one that is called `main`.
    fn entry_point(&self) -> usize {
        self.program.interface.entry_points.iter().position(|entry| entry.name == "main").unwrap_or(0)
    }

    fn constants(&self) -> Result<BTreeMap<u32, Value>, String> {
        let value = |(&id, &bits): (&u32, &u32)| {
            let constant = self.program.interface.overrides.iter().find(|constant| constant.id == id);
            let scalar = constant.ok_or(format!("the reflection offers no constant {id}"))?.scalar;
            Ok((id, Value { scalar, bits: bits.into() }))
        };
        self.constants.iter().map(value).collect()
    }

    fn run_on_gpu(&self, run: impl FnOnce(&Workload) -> Result<Readback, String>) -> Output {
        let mut workload = Workload::new(&self.program.interface, &[self.entry_point()], &[self.spirv])?;
        (0..).zip(&self.buffers).for_each(|(binding, bytes)| workload.set_buffer(binding, bytes));
        workload.constants = self.constants()?;
        let output = workload.buffer_at(1).ok_or("the reflection has no buffer at binding 1")?;
        Ok(run(&workload)?.resources.remove(&(output, 0)).unwrap_or_else(|| self.buffers[1].clone()))
    }

    /// What a host gives its Metal code.
    pub fn dispatch(&self) -> Result<msl::Dispatch<'_>, String> {
        let buffers: Vec<_> = (0..).zip(&self.buffers).map(|(binding, bytes)| ((0, binding), bytes.clone())).collect();
        let constants = self.constants()?.into_iter().map(|(id, value)| (id, webgpu::number(value))).collect();
        msl::Dispatch::of_program(self.program, self.entry_point(), &buffers, &constants)
    }
}
