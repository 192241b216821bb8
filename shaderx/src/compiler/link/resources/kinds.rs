//! Settles what only the settings and the uses in all stages can tell of a resource.

use super::{LinkedResource, Linker};
use crate::compiler::ResourceOptions;
use crate::compiler::ir::ValueId;
use crate::compiler::model::{Access, ResourceKind, SampleType, SamplerKind, Stage};

impl Linker<'_> {
    pub(super) fn refine_kinds(&mut self) {
        // A sampler's kind follows from those of its textures.
        for samplers in [false, true] {
            for index in 0..self.resources.len() {
                if matches!(self.resources[index].resource.kind, ResourceKind::Sampler(_)) == samplers {
                    self.resources[index].resource.kind = self.refined_kind(&self.resources[index]);
                }
            }
        }
    }

    fn refined_kind(&self, linked: &LinkedResource) -> ResourceKind {
        let (settings, uses) = (self.settings(linked), self.uses(linked));
        let is_read = uses.iter().any(|(_, used)| used.read);
        let is_written = uses.iter().any(|(_, used)| used.written);
        let is_compared = uses.iter().any(|(_, used)| used.compared);
        // A layout must have what the user's own text declares.
        let is_verbatim = self.is_verbatim(linked);

        let mut kind = linked.resource.kind.clone();
        match &mut kind {
            ResourceKind::Buffer { storage, dynamic_offset, .. } => {
                *dynamic_offset = settings.dynamic_offset;
                let mut stages = linked.resource.declared_in.iter().map(|&entry| self.entries[entry].point.stage);
                if is_written {
                    *storage = Some(Access::ReadWrite);
                } else if storage.is_some() && !is_verbatim && stages.any(|stage| stage == Stage::Vertex) {
                    // WebGPU lets a vertex stage see read-only storage alone.
                    *storage = Some(Access::Read);
                }
            }
            ResourceKind::Texture { sample: SampleType::Sint | SampleType::Uint, .. } => {}
            ResourceKind::Texture { sample, .. } => {
                let is_only_loaded = !linked.resource.active_in.is_empty() && !self.is_sampled(linked);
                let takes_any_format =
                    settings.unfilterable || settings.depth || is_only_loaded && !settings.filterable;
                if is_compared || settings.depth && !is_verbatim {
                    *sample = SampleType::Depth;
                } else if *sample == SampleType::Float && takes_any_format {
                    *sample = SampleType::UnfilterableFloat;
                }
            }
            ResourceKind::StorageTexture { .. } if is_verbatim => {}
            ResourceKind::StorageTexture { format, access, .. } => {
                let mut globals =
                    linked.variables.iter().map(|&(unit, variable)| self.units[unit].module.global(variable));
                *format = format.or(settings.format).or_else(|| globals.find_map(|global| global.default_format));
                *access = match (is_read, is_written) {
                    (true, true) => Access::ReadWrite,
                    (true, false) => Access::Read,
                    (false, true) => Access::Write,
                    (false, false) => *access,
                };
            }
            ResourceKind::Sampler(SamplerKind::Comparison) if is_verbatim => {}
            ResourceKind::Sampler(sampler) => {
                if is_compared {
                    *sampler = SamplerKind::Comparison;
                } else if settings.unfilterable || self.samples_unfilterable(linked) {
                    *sampler = SamplerKind::NonFiltering;
                } else if !self.textures_of(linked).is_empty() {
                    // GLSL lets a `samplerShadow` sample without comparing.
                    *sampler = SamplerKind::Filtering;
                }
            }
            ResourceKind::AccelerationStructure => {}
        }
        kind
    }

    /// A split sampler has the settings of its texture.
    pub(super) fn settings(&self, linked: &LinkedResource) -> ResourceOptions {
        for &(unit, variable) in &linked.variables {
            let module = &self.units[unit].module;
            let name = module.display_name(module.global(variable).split_from.unwrap_or(variable));
            if let Some(&settings) = self.options.resources.get(name) {
                return settings;
            }
        }
        ResourceOptions::default()
    }

    /// WebGPU filters neither depth nor integers.
    fn samples_unfilterable(&self, sampler: &LinkedResource) -> bool {
        let textures = self.textures_of(sampler);
        let mut sampled = self.resources.iter().filter(|it| it.variables.iter().any(|own| textures.contains(own)));
        sampled.any(|linked| !matches!(linked.resource.kind, ResourceKind::Texture { sample: SampleType::Float, .. }))
    }

    /// Whether some sampler reads a texture without a comparison.
    pub(super) fn is_sampled(&self, texture: &LinkedResource) -> bool {
        let mut samplers = self.resources.iter().filter(|it| matches!(it.resource.kind, ResourceKind::Sampler(_)));
        samplers.any(|sampler| self.textures_of(sampler).iter().any(|sampled| texture.variables.contains(sampled)))
    }

    /// The variables of the textures that a sampler reads without a comparison, each with the index of its unit.
    fn textures_of(&self, sampler: &LinkedResource) -> Vec<(usize, ValueId)> {
        let mut textures = Vec::new();
        for &(unit, variable) in &sampler.variables {
            for entry in self.entries.iter().filter(|entry| entry.unit == unit) {
                let in_code = entry.usage.get(variable).into_iter().flat_map(|used| &used.samples);
                let in_source =
                    entry.point.static_samples.iter().filter(|(own, _)| *own == variable).map(|(_, texture)| texture);
                textures.extend(in_code.chain(in_source).map(|&texture| (unit, texture)));
            }
        }
        textures
    }
}
