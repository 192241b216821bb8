//! Settles the sample type of the textures that no code reads.
//!
//! Outside WGSL only a use tells whether a texture holds depth or is filtered. The samplers that are declared tell
//! what use it can have had, so that commenting one out leaves the layout as it was, or at least takes the same view.

use super::{LinkedResource, Linker};
use crate::compiler::ResourceOptions;
use crate::compiler::lists::CollectVec;
use crate::compiler::model::{Dimension, ResourceKind, Role, SampleType, SamplerKind};

impl Linker<'_> {
    pub(super) fn settle_unused_textures(&mut self) {
        for index in 0..self.resources.len() {
            self.resources[index].resource.has_open_kind = self.has_open_kind(&self.resources[index]);
        }
        let settled = self.resources.iter().map(|linked| self.sample_type(linked)).collect_vec();
        for (linked, settled) in self.resources.iter_mut().zip(settled) {
            if let (ResourceKind::Texture { sample, .. }, Some(settled)) = (&mut linked.resource.kind, settled) {
                *sample = settled;
            }
        }
    }

    fn has_open_kind(&self, linked: &LinkedResource) -> bool {
        let is_plain = matches!(
            linked.resource.kind,
            ResourceKind::Texture { sample: SampleType::Float, .. } | ResourceKind::Sampler(SamplerKind::Filtering)
        );
        is_plain && linked.resource.active_in.is_empty() && self.settings(linked) == ResourceOptions::default()
    }

    /// `None` leaves a resource as it is.
    fn sample_type(&self, linked: &LinkedResource) -> Option<SampleType> {
        let is_read = self.uses(linked).iter().any(|(_, used)| used.read);
        if self.may_be_compared(linked) && !is_read && self.settings(linked) == ResourceOptions::default() {
            let set = linked.resource.set;
            let mut in_set = self.resources.iter().filter(|other| other.resource.set == set);
            if in_set.any(is_unused_comparison_sampler) {
                let candidates = self.resources.iter().filter(|other| self.may_be_compared(other)).count();
                // A layout for floats that are not filtered takes a view of any float or depth format.
                return Some(if candidates == 1 { SampleType::Depth } else { SampleType::UnfilterableFloat });
            }
        }
        let can_be_filtered = self.resources.iter().any(|other| {
            matches!(other.resource.kind, ResourceKind::Sampler(SamplerKind::Filtering | SamplerKind::NonFiltering))
        });
        (linked.resource.has_open_kind && !can_be_filtered).then_some(SampleType::UnfilterableFloat)
    }

    /// Whether it is a texture that a separate comparison sampler can have been declared for.
    fn may_be_compared(&self, linked: &LinkedResource) -> bool {
        let ResourceKind::Texture { dimension, sample, multisampled: false } = linked.resource.kind else {
            return false;
        };
        let has_own_type = linked.is_combined || linked.input_attachment.is_some() || self.is_verbatim(linked);
        let is_filtered = sample == SampleType::Float && self.is_sampled(linked);
        matches!(dimension, Dimension::D2 | Dimension::D2Array | Dimension::Cube | Dimension::CubeArray)
            && !matches!(sample, SampleType::Sint | SampleType::Uint)
            && !has_own_type
            && !is_filtered
    }
}

fn is_unused_comparison_sampler(linked: &LinkedResource) -> bool {
    let resource = &linked.resource;
    resource.kind == ResourceKind::Sampler(SamplerKind::Comparison)
        && resource.role == Role::Declared
        && resource.active_in.is_empty()
}
