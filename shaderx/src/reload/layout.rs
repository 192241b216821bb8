//! Checks that new code can run with the bind groups and the device that the app already has.
//!
//! The layout is the compiled-in one, which the programs that share a set have all added to.

use std::ffi::CStr;

use crate::compiler::Diagnostic;
use crate::compiler::model::{self, Resource, ResourceKind, Role, WgslLimits};
use crate::host::{Binding, BindingKind, Program, SampleType, SamplerKind, Set, Stages};

/// What every WebGPU device has.
const DEFAULT_LIMITS: WgslLimits = WgslLimits { workgroup_storage: 16384, inter_stage_variables: 16 };
/// Metal's limit for one function, vertex buffers included.
const BUFFER_SLOTS: u32 = 31;

/// `edited` has the declarations of `running`.
pub(super) fn check(running: &Program, edited: &model::Program) -> Result<(), Diagnostic> {
    for &index in running.origin.entry_points {
        let entry = &edited.interface.entry_points[index];
        let code = &edited.code[entry.module];
        if let Some(wgsl) = code.built_wgsl() {
            check_limits(running, entry.stage, wgsl.limits)?;
            for resource in edited.interface.resources.iter().filter(|resource| resource.active_in.contains(&index)) {
                check_use(running.layout.sets, resource, entry)?;
            }
        }
        if code.built_msl().is_some() {
            check_metal_slots(running, &edited.interface)?;
        }
        if let Some(spirv) = code.built_spirv() {
            check_vulkan(running, edited, entry, spirv)?;
        }
    }
    Ok(())
}

fn check_limits(running: &Program, stage: model::Stage, needed: WgslLimits) -> Result<(), Diagnostic> {
    let built = running.layout.needs;
    let (what, needed, available) = match stage {
        model::Stage::Compute => {
            let available = built.workgroup_storage.max(DEFAULT_LIMITS.workgroup_storage);
            ("bytes of workgroup memory", needed.workgroup_storage, available)
        }
        _ => {
            let available = built.inter_stage_variables.max(DEFAULT_LIMITS.inter_stage_variables);
            ("variables between its stages", needed.inter_stage_variables, available)
        }
    };
    if needed > available {
        return Err(held_back(format!("the shader now needs {needed} {what}, and the app asked for {available}")));
    }
    Ok(())
}

fn check_use(sets: &[Set], resource: &Resource, entry: &model::EntryPoint) -> Result<(), Diagnostic> {
    let Some(&number) = resource.wgsl_bindings.first() else { return Ok(()) };
    let mut bindings = sets.iter().filter(|set| set.number == resource.set).flat_map(|set| set.bindings);
    let shown = bindings.find(|it| it.number == number && it.visibility.contains(entry.stage.into()));
    let how = match shown {
        Some(binding) if allows(binding, &resource.kind) => return Ok(()),
        Some(_) => " in a way that the app's bind group layout does not allow",
        None => ", which the app's bind group layout does not show it",
    };
    Err(held_back(format!("`{}` now uses `{}`{how}", entry.name, resource.name)))
}

/// Whether code that uses a resource as `used` fits this binding.
fn allows(binding: &Binding, used: &ResourceKind) -> bool {
    match (binding.kind, used) {
        (BindingKind::Texture { sample: bound, .. }, &ResourceKind::Texture { sample, .. }) => {
            bound == sample || (bound, sample) == (SampleType::Float, SampleType::UnfilterableFloat)
        }
        (BindingKind::Sampler(bound), &ResourceKind::Sampler(kind)) => {
            bound == kind || (bound, kind) == (SamplerKind::NonFiltering, SamplerKind::Filtering)
        }
        (BindingKind::ExternalTexture, ResourceKind::Texture { .. })
        | (BindingKind::AccelerationStructure, ResourceKind::AccelerationStructure)
        | (
            BindingKind::StorageTexture { .. } | BindingKind::AtomicTexture { .. },
            ResourceKind::StorageTexture { .. },
        ) => true,
        // Where two resources share a binding, the layout has only one of them.
        (BindingKind::UniformBuffer { min_size: bound, .. }, &ResourceKind::Buffer { storage: None, min_size, .. })
        | (
            BindingKind::StorageBuffer { min_size: bound, .. },
            &ResourceKind::Buffer { storage: Some(_), min_size, .. },
        ) => bound >= min_size.into(),
        _ => false,
    }
}

/// At Metal's limit, the vertex buffers have taken the slot of a table of buffer sizes that no code read.
fn check_metal_slots(running: &Program, edited: &model::Interface) -> Result<(), Diagnostic> {
    let is_read_table = |it: &Resource| matches!(it.role, Role::BufferSizes { .. }) && !it.active_in.is_empty();
    let slots = edited.first_vertex_buffer_slot + running.layout.needs.vertex_buffers;
    if slots > BUFFER_SLOTS && edited.resources.iter().any(is_read_table) {
        let message =
            "the shader now asks for the length of a buffer, and Metal has no slot left for the table of sizes";
        return Err(Diagnostic::new(message).help("undo the change, or use the setting `argument-buffers`"));
    }
    Ok(())
}

/// A layout shows a descriptor to the stages that declared it, and the device has what the built code needed.
fn check_vulkan(
    running: &Program,
    edited: &model::Program,
    entry: &model::EntryPoint,
    spirv: &model::Spirv,
) -> Result<(), Diagnostic> {
    let built = running.origin.variants[running.variant as usize].iter().filter_map(|module| module.spirv);
    let has = |name: &&&str| {
        let is_it = |extension: &&CStr| extension.to_bytes() == name.as_bytes();
        built.clone().any(|module| module.features.contains(name) || module.extensions.iter().any(is_it))
    };
    if let Some(name) = spirv.features.iter().chain(&spirv.extensions).find(|name| !has(name)) {
        return Err(held_back(format!("the shader now needs Vulkan's `{name}`, which the app did not ask for")));
    }
    if built.clone().all(|module| module.vulkan_version < spirv.vulkan_version) {
        return Err(held_back("the shader now needs a later version of Vulkan than the app asks for".to_owned()));
    }

    let Some(pipeline) = running.origin.vulkan else { return Ok(()) };
    let stage = Stages::from(entry.stage).vulkan();
    for (index, resource) in edited.interface.resources.iter().enumerate() {
        let is_shown = match spirv.descriptors.iter().find(|descriptor| descriptor.resource == index) {
            Some(descriptor) => pipeline.descriptors.iter().any(|it| {
                (it.set, it.binding, it.kind) == (resource.set, resource.binding, descriptor.kind)
                    && it.stages & stage != 0
            }),
            None => {
                resource.role != Role::PushConstants || pipeline.push_constants.iter().any(|it| it.stages & stage != 0)
            }
        };
        if !is_shown && resource.active_in.iter().any(|&user| edited.interface.entry_points[user] == *entry) {
            let (entry, resource) = (&entry.name, &resource.name);
            return Err(held_back(format!(
                "`{entry}` now uses `{resource}`, which the app's pipeline layout does not show it"
            )));
        }
    }
    Ok(())
}

fn held_back(message: String) -> Diagnostic {
    Diagnostic::new(message).help("rebuild the app, or undo the change")
}
