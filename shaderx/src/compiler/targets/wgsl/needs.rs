//! What the finished code needs of a device's limits, counted as WebGPU does.

use crate::compiler::ir::{BuiltIn, EntryPoint, Global, Module, Qualifier, StorageClass};
use crate::compiler::model::{Stage, WgslLimits};
use crate::layout::{Rule, round_up};

pub(super) fn limits(module: &Module) -> WgslLimits {
    let mut limits = WgslLimits::default();
    for entry in &module.entry_points {
        match entry.stage {
            Stage::Vertex => raise_for_varyings(&mut limits, module, entry, StorageClass::Output),
            Stage::Fragment => raise_for_varyings(&mut limits, module, entry, StorageClass::Input),
            Stage::Compute => limits.workgroup_storage = workgroup_storage(module, entry).max(limits.workgroup_storage),
            _ => unreachable!("the support pass refuses the stages that WGSL lacks"),
        }
    }
    limits
}

fn workgroup_storage(module: &Module, entry: &EntryPoint) -> u32 {
    let is_used = module.used_from(entry.function);
    let mut bytes = 0_u32;
    for &variable in &module.globals {
        let Global { class, ty, .. } = *module.global(variable);
        if class == StorageClass::Workgroup && (is_used[variable] || entry.static_uses.contains(&variable)) {
            bytes = bytes.saturating_add(round_up(module.layout(Rule::WgslStorage, ty, Qualifier::Plain).size, 16));
        }
    }
    bytes
}

/// One limit bounds both the locations and the number of variables, and some built-ins count against it.
fn raise_for_varyings(limits: &mut WgslLimits, module: &Module, entry: &EntryPoint, class: StorageClass) {
    let (mut locations, mut variables, mut clip_variables) = (0, 0, 0);
    for global in entry.interface.iter().map(|&id| module.global(id)).filter(|global| global.class == class) {
        match (global.io.built_in, global.io.location) {
            (None, Some(location)) => (locations, variables) = (locations.max(location + 1), variables + 1),
            (Some(BuiltIn::ClipDistance), _) => clip_variables = module.part_count(global.ty).unwrap_or(1).div_ceil(4),
            (Some(BuiltIn::Position | BuiltIn::FragCoord), _) | (None, None) => {}
            (Some(BuiltIn::BaryCoordKHR | BuiltIn::BaryCoordNoPerspKHR), _) => variables += 3,
            (Some(_), _) => variables += 1,
        }
    }
    limits.inter_stage_variables = (locations.max(variables) + clip_variables).max(limits.inter_stage_variables);
}
