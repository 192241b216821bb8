//! The reference: runs the SPIR-V on Vulkan with no translator in between. Only its set and binding
//! numbers are changed, because HLSL's registers can collide.
//!
//! Every `unsafe` block here is a Vulkan call on objects of one `Session`, which outlives the
//! commands that use them.

mod descriptors;
mod graphics;
mod resources;
mod session;

use std::ffi::CString;

use ash::prelude::VkResult;
use ash::vk;
use rspirv::spirv::{Capability, Op};
use shaderx::compiler::model::Value;
use shaderx::host;
use shaderx::host::vulkan::{Specialization, SpecializationEntry};
use shaderx::layout::Scalar;

use self::descriptors::Descriptors;
use self::graphics::Drawn;
use self::session::Session;
use super::workload::Shader;
use super::{Platform, Readback, Workload};

/// Runs the workload's SPIR-V on the native platform's driver.
pub fn run(workload: &Workload) -> Result<Readback, String> {
    run_on(Platform::Native, workload)
}

pub(super) fn run_on(platform: Platform, workload: &Workload) -> Result<Readback, String> {
    for shader in &workload.shaders {
        if let Some(capability) = lacking(platform).iter().find(|&&it| declares(shader.spirv, it)) {
            return Err(format!("{} cannot run SPIR-V with the capability {capability:?}", platform.driver()));
        }
    }
    let session = Session::begin(platform).map_err(|error| format!("Vulkan: {error}"))?;
    if workload.push_constants().is_some_and(|bytes| bytes.len() > session.max_push_constants()) {
        return Err("the runners cannot make push constants this large".to_owned());
    }
    execute(&session, workload).map_err(|error| format!("Vulkan: {error}"))
}

/// What a driver takes without complaint, and then crashes on or gets wrong.
fn lacking(platform: Platform) -> &'static [Capability] {
    match platform {
        Platform::Native => &[Capability::StorageInputOutput16],
        Platform::Browser => &[Capability::DrawParameters, Capability::Float16, Capability::ImageGatherExtended],
    }
}

/// Capabilities come first, after a header of five words.
fn declares(spirv: &[u32], capability: Capability) -> bool {
    let instructions = spirv.get(5..).unwrap_or_default().chunks_exact(2);
    let mut declared = instructions.take_while(|words| words[0] & 0xffff == Op::Capability as u32);
    declared.any(|words| words[1] == capability as u32)
}

/// Only the size and the bits matter to Vulkan.
fn host_constant(id: u32, Value { scalar, bits }: Value) -> host::Constant {
    let value = match scalar.size() {
        1 if scalar != Scalar::Bool => host::Value::U8(bits as u8),
        2 => host::Value::U16(bits as u16),
        8 => host::Value::U64(bits),
        _ => host::Value::U32(bits as u32),
    };
    host::Constant { id, wgsl_key: "", msl_macro: None, modules: &[], value: Some(value) }
}

fn execute(session: &Session, workload: &Workload) -> VkResult<Readback> {
    let descriptors = Descriptors::new(session, workload)?;
    let constants: Vec<_> = workload.constants.iter().map(|(&id, &value)| host_constant(id, value)).collect();
    let specialization = Specialization::new(&constants);
    let entry =
        |it: &SpecializationEntry| vk::SpecializationMapEntry { constant_id: it.id, offset: it.offset, size: it.size };
    let entries: Vec<_> = specialization.entries.iter().map(entry).collect();
    let constants = vk::SpecializationInfo::default().map_entries(&entries).data(&specialization.data);
    let name = |shader: &Shader| CString::new(shader.entry.name.as_str()).expect("SPIR-V strings end at a zero");
    let names: Vec<_> = workload.shaders.iter().map(name).collect();
    let mut stages = Vec::new();
    for (shader, name) in workload.shaders.iter().zip(&names) {
        stages.push(session.stage(shader)?.name(name).specialization_info(&constants));
    }

    let attachments = if workload.is_compute() {
        session.dispatch(workload, &descriptors, stages[0])?;
        None
    } else {
        Some(session.draw(workload, &descriptors, &stages)?)
    };
    session.barrier();
    let written = descriptors.objects.iter().filter(|((index, _), _)| workload.is_writable(*index));
    let resources = written.map(|(&key, object)| Ok((key, session.download(object)?))).collect::<VkResult<Vec<_>>>()?;
    session.submit()?;

    let mut readback = Readback::default();
    readback.resources.extend(resources.iter().map(|(key, buffer)| (*key, session.read(buffer))));
    if let Some(Drawn { colors, depth }) = attachments {
        readback.colors.extend(colors.iter().map(|(location, buffer)| (*location, session.read(buffer))));
        readback.depth = depth.map(|depth| session.read(&depth)).unwrap_or_default();
    }
    Ok(readback)
}

impl Session {
    fn stage(&self, shader: &Shader) -> VkResult<vk::PipelineShaderStageCreateInfo<'static>> {
        let mut words = shader.spirv.to_vec();
        shader.declarations.iter().for_each(|(declaration, index)| declaration.rebind(&mut words, *index as u32));
        let module = self.module(&words)?;
        let stage = vk::ShaderStageFlags::from_raw(host::Stages::from(shader.entry.stage).vulkan());
        Ok(vk::PipelineShaderStageCreateInfo::default().module(module).stage(stage))
    }

    fn module(&self, words: &[u32]) -> VkResult<vk::ShaderModule> {
        let info = vk::ShaderModuleCreateInfo::default().code(words);
        Ok(self.own(unsafe { self.create_shader_module(&info, None) }?, ash::Device::destroy_shader_module))
    }

    fn dispatch(
        &self,
        workload: &Workload,
        descriptors: &Descriptors,
        stage: vk::PipelineShaderStageCreateInfo,
    ) -> VkResult<()> {
        let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(descriptors.layout);
        let created = unsafe { self.create_compute_pipelines(vk::PipelineCache::null(), &[info], None) };
        let pipeline = self.own(created.map_err(|(_, error)| error)?[0], ash::Device::destroy_pipeline);
        self.barrier();
        descriptors.bind(self, workload, vk::PipelineBindPoint::COMPUTE, pipeline);
        unsafe { self.cmd_dispatch(self.commands, workload.workgroups, 1, 1) };
        Ok(())
    }
}
