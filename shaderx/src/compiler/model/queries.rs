//! What takes several parts of an interface to tell.

use super::{Interface, Resource, Stage};
use crate::compiler::lists::{CollectVec, sort_unique};

impl Interface {
    /// The entry points of one stage, as indices into [`entry_points`](Self::entry_points).
    pub fn entry_points_of(&self, stage: Stage) -> Vec<usize> {
        (0..self.entry_points.len()).filter(|&index| self.entry_points[index].stage == stage).collect_vec()
    }

    /// Whether a render pipeline of it has other stages than the vertex and fragment stages.
    pub(crate) fn has_stage_chain(&self) -> bool {
        self.entry_points.iter().any(|entry| entry.stage.is_in_chain())
    }

    /// Makes active all that is so in `other`, which has the same declarations.
    #[doc(hidden)]
    pub fn add_uses(&mut self, other: &Self) {
        for (resource, other) in self.resources.iter_mut().zip(&other.resources) {
            resource.is_measured |= other.is_measured;
            resource.has_open_kind &= other.has_open_kind;
            resource.active_in.extend(&other.active_in);
            sort_unique(&mut resource.active_in);
        }
        for (entry_point, other) in self.entry_points.iter_mut().zip(&other.entry_points) {
            let varyings = entry_point.inputs.iter_mut().chain(&mut entry_point.outputs);
            for (varying, other) in varyings.zip(other.inputs.iter().chain(&other.outputs)) {
                varying.active |= other.active;
            }
        }
    }

    /// Whether a pipeline layout must show `resource` to the entry point with this index.
    ///
    /// Declaring a resource is enough, so that commenting out a use takes no binding away. Use decides
    /// only among the entry points of one module, and for writable storage in a vertex stage, which
    /// core WebGPU forbids.
    pub fn is_visible(&self, resource: &Resource, entry_point: usize) -> bool {
        let entry = &self.entry_points[entry_point];
        let used_by_sibling = resource.active_in.iter().any(|&user| self.entry_points[user].module == entry.module);
        let must_be_used = used_by_sibling || (resource.kind.is_writable() && entry.stage == Stage::Vertex);
        let seeing = if must_be_used { &resource.active_in } else { &resource.declared_in };
        seeing.contains(&entry_point)
    }
}
