//! What a module asks of a device: SPIR-V's capabilities, and Vulkan's version, extensions and features.

mod instructions;
mod table;
mod variables;

use std::collections::BTreeSet;

use rspirv::spirv::Capability;

use crate::compiler::ir::{DerivativeGroups, EntryPoint, Interlock, Module};
use crate::compiler::lists::{CollectVec, sort_unique};
use crate::compiler::model::Stage;
use crate::compiler::passes::{Context, Result};
use crate::compiler::spirv::size_is_built_in;

/// SPIR-V 1.3, which Vulkan 1.1 takes.
const BASE_MINOR_VERSION: u32 = 3;

pub(super) struct Requirements {
    pub minor_version: u32,
    pub capabilities: BTreeSet<Capability>,
    /// The features that no capability stands for, each with the extension that has it, if one does.
    features: Vec<(&'static str, &'static str)>,
}

impl Requirements {
    pub fn of(module: &Module, context: &Context<'_>) -> Result<Self> {
        let mut requirements =
            Self { minor_version: BASE_MINOR_VERSION, capabilities: BTreeSet::new(), features: Vec::new() };
        requirements.capabilities.insert(Capability::Shader);
        for entry in &module.entry_points {
            requirements.add_entry_point(module, entry);
        }
        requirements.add_variables(module, context)?;
        requirements.add_instructions(module, context)?;
        Ok(requirements)
    }

    pub fn vulkan_version(&self) -> (u8, u8) {
        if self.minor_version > BASE_MINOR_VERSION { (1, 2) } else { (1, 1) }
    }

    pub fn spirv_extensions(&self) -> Vec<&'static str> {
        distinct(self.capabilities.iter().map(|&capability| table::row(capability).spirv_extension))
    }

    pub fn device_extensions(&self) -> Vec<&'static str> {
        let own = self.features.iter().map(|&(_, extension)| extension);
        distinct(self.capabilities.iter().map(|&capability| table::row(capability).extension).chain(own))
    }

    pub fn device_features(&self) -> Vec<&'static str> {
        let own = self.features.iter().map(|&(feature, _)| feature);
        distinct(self.capabilities.iter().map(|&capability| table::row(capability).feature).chain(own))
    }

    fn add(&mut self, capability: Capability) {
        self.capabilities.insert(capability);
        if matches!(capability, Capability::MeshShadingEXT | Capability::RayTracingKHR | Capability::RayQueryKHR) {
            self.add_version(4);
        }
    }

    fn add_feature(&mut self, feature: &'static str, extension: &'static str) {
        self.features.push((feature, extension));
    }

    fn add_version(&mut self, minor: u32) {
        self.minor_version = self.minor_version.max(minor);
    }

    fn add_entry_point(&mut self, module: &Module, entry: &EntryPoint) {
        use Stage::*;
        match entry.stage {
            Vertex | Fragment | Compute => {}
            TessellationControl | TessellationEvaluation => self.add(Capability::Tessellation),
            Geometry => self.add(Capability::Geometry),
            Task | Mesh => {
                self.add(Capability::MeshShadingEXT);
                self.add_feature(if entry.stage == Task { "taskShader" } else { "" }, "");
            }
            RayGeneration | AnyHit | ClosestHit | Miss | Intersection | Callable => self.add(Capability::RayTracingKHR),
        }
        if entry.post_depth_coverage {
            self.add(Capability::SampleMaskPostDepthCoverage);
        }
        match entry.interlock {
            Some(Interlock::Pixel) => self.add(Capability::FragmentShaderPixelInterlockEXT),
            Some(Interlock::Sample) => self.add(Capability::FragmentShaderSampleInterlockEXT),
            None => {}
        }
        match entry.derivative_groups {
            Some(DerivativeGroups::Linear) => self.add(Capability::ComputeDerivativeGroupLinearKHR),
            Some(DerivativeGroups::Quads) => self.add(Capability::ComputeDerivativeGroupQuadsKHR),
            None => {}
        }
        if entry.workgroup_size.is_some() && module.fixed_workgroup_len(entry).is_none() && !size_is_built_in(module) {
            self.add_feature("maintenance4", "VK_KHR_maintenance4");
        }
    }
}

/// In order, and without the empty ones.
fn distinct(names: impl Iterator<Item = &'static str>) -> Vec<&'static str> {
    let mut names = names.filter(|name| !name.is_empty()).collect_vec();
    sort_unique(&mut names);
    names
}
