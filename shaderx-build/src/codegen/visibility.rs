//! The stages that a pipeline's layout shows each resource to.
//!
//! The more stages see a binding, the less an edit can change the layout. But WebGPU limits what one stage sees, so
//! a kind of resource is shown to more stages only while the default limit holds.

use shaderx::compiler::driver::CollectVec;
use shaderx::compiler::model::{Interface, Resource, ResourceKind};
use shaderx::host::Stages;

use super::pipelines::stages_among;

/// One resource of a pipeline.
#[derive(Clone, Copy)]
pub struct Visible {
    /// Its index among the interface's resources.
    pub resource: usize,
    /// The stages that see it.
    pub stages: Stages,
    /// Those that do with the feature `hot-reload`, where an edit may add its declaration to another file.
    pub reloaded: Stages,
}

/// What WebGPU counts a resource as, with the default limit for one stage.
#[derive(Clone, Copy, PartialEq)]
struct Budget(&'static str, usize);

fn budget(resource: &Resource) -> Option<Budget> {
    match resource.kind {
        // These have limits of their own, and no use for further stages is worth asking for more.
        _ if resource.is_binding_array || resource.wgsl_type.is_some() => None,
        ResourceKind::Buffer { storage: None, .. } => Some(Budget("uniform buffers", 12)),
        ResourceKind::Buffer { .. } => Some(Budget("storage buffers", 8)),
        ResourceKind::Texture { .. } => Some(Budget("textures", 16)),
        ResourceKind::StorageTexture { .. } => Some(Budget("storage textures", 4)),
        ResourceKind::Sampler(_) => Some(Budget("samplers", 16)),
        _ => None,
    }
}

/// `needed` has the pipeline's resources, each with the stages that must see it.
pub fn widen(interface: &Interface, entry_points: &[usize], needed: &[(usize, Stages)]) -> Vec<Visible> {
    let resources = needed.iter().map(|&(index, _)| &interface.resources[index]).collect_vec();
    let least = needed.iter().map(|&(_, stages)| stages).collect_vec();
    let declaring = |resource: &Resource| {
        stages_among(interface, entry_points.iter().copied().filter(|entry| resource.declared_in.contains(entry)))
    };
    let declared = within_limits(&resources, &least, declaring);
    let all = stages_among(interface, entry_points.iter().copied());
    let reloaded = within_limits(&resources, &declared, |_| all);
    let visible =
        |index: usize| Visible { resource: needed[index].0, stages: declared[index], reloaded: reloaded[index] };
    (0..needed.len()).map(visible).collect_vec()
}

/// Adds `more` stages to those of each resource, for the kinds that then stay within their limit.
fn within_limits(resources: &[&Resource], least: &[Stages], more: impl Fn(&Resource) -> Stages) -> Vec<Stages> {
    let mut wide = Vec::new();
    for (resource, &least) in resources.iter().zip(least) {
        // Core WebGPU shows no writable storage to a vertex stage.
        let allowed = if resource.kind.is_writable() { !Stages::VERTEX.bits() } else { u8::MAX };
        wide.push(least | Stages::from_bits(more(resource).bits() & allowed));
    }
    let fits = |budget_of_kind: Budget, stage: Stages| {
        let seen = resources
            .iter()
            .zip(&wide)
            .filter(|(it, stages)| budget(it) == Some(budget_of_kind) && stages.contains(stage));
        seen.map(|(resource, _)| resource.wgsl_bindings.len()).sum::<usize>() <= budget_of_kind.1
    };
    let mut stages = least.to_vec();
    for (index, resource) in resources.iter().enumerate() {
        if wide[index] != least[index]
            && let Some(budget) = budget(resource)
            && [Stages::VERTEX, Stages::FRAGMENT, Stages::COMPUTE].into_iter().all(|stage| fits(budget, stage))
        {
            stages[index] = wide[index];
        }
    }
    stages
}
