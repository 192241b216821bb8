//! The resources and bindings that the source does not declare, and a target needs.

use std::collections::BTreeSet;

use super::bindings::{self, Taken};
use super::{LinkedResource, Linker};
use crate::compiler::ir::BuiltIn;
use crate::compiler::lists::CollectVec;
use crate::compiler::model::{Count, Member, Resource, ResourceKind, Role, SampleType, SamplerKind, Struct, Type};
use crate::layout::Scalar;

impl Linker<'_> {
    /// Puts the sampler of each combined image sampler after its texture.
    pub(super) fn add_split_samplers(&mut self, taken: &mut Taken) {
        for texture in std::mem::take(&mut self.resources) {
            let sampler = texture.is_combined.then(|| self.split_sampler(&texture, taken));
            self.resources.push(texture);
            self.resources.extend(sampler);
        }
    }

    fn split_sampler(&self, texture: &LinkedResource, taken: &mut Taken) -> LinkedResource {
        let Resource { ref name, set, binding, ref kind, count, ref declared_in, .. } = texture.resource;
        let binding = taken.claim(set, binding.checked_add(bindings::SAMPLER_SHIFT)).unwrap_or(u32::MAX);
        let is_shadow = matches!(kind, ResourceKind::Texture { sample: SampleType::Depth, .. });
        let kind = ResourceKind::Sampler(if is_shadow { SamplerKind::Comparison } else { SamplerKind::Filtering });
        let mut sampler =
            LinkedResource::new(format!("{name}_sampler"), (set, binding), Role::SplitSampler, kind, count);
        sampler.resource.declared_in.clone_from(declared_in);
        for &(unit, variable) in &texture.variables {
            let module = &self.units[unit].module;
            for &other in &module.globals {
                if module.global(other).split_from == Some(variable) {
                    sampler.variables.push((unit, other));
                }
            }
        }
        sampler
    }

    pub(super) fn bind_push_constants(&mut self, taken: &mut Taken) {
        let (set, mut claimed) = (self.per_draw_set(), None);
        for linked in self.resources.iter_mut().filter(|linked| linked.resource.role == Role::PushConstants) {
            linked.resource.set = set;
            linked.resource.binding =
                *claimed.get_or_insert_with(|| taken.claim(set, Some(bindings::PUSH_CONSTANTS)).unwrap_or(u32::MAX));
        }
    }

    fn per_draw_set(&self) -> u32 {
        let declared = self.resources.iter().filter(|linked| linked.resource.role == Role::Declared);
        bindings::per_draw_set(&declared.map(|linked| linked.resource.set).collect())
    }

    /// WGSL has no base vertex or instance built in, and no target has the index of a draw.
    pub(super) fn add_draw_parameters(&mut self, taken: &mut Taken) {
        let (mut users, mut members) = (Vec::new(), vec![("base_vertex", Count::One), ("base_instance", Count::One)]);
        for (index, entry) in self.entries.iter().enumerate() {
            let uses =
                |built_in| entry.usage.variables().any(|id| entry.module.global(id).io.built_in == Some(built_in));
            if uses(BuiltIn::DrawIndex) && members.len() == 2 {
                members.push(("draw_index", Count::One));
            }
            if uses(BuiltIn::BaseVertex) || uses(BuiltIn::BaseInstance) || uses(BuiltIn::DrawIndex) {
                users.push(index);
            }
        }
        if users.is_empty() {
            return;
        }
        let set = self.per_draw_set();
        let binding = taken.claim(set, Some(bindings::DRAW_PARAMETERS)).unwrap_or(u32::MAX);
        let kind = block_of_words("DrawParameters", &members);
        let mut added =
            LinkedResource::new("draw_parameters".to_owned(), (set, binding), Role::DrawParameters, kind, Count::One);
        added.resource.declared_in.clone_from(&users);
        added.resource.active_in = users;
        self.resources.push(added);
    }

    /// Metal does not know a buffer's length. The table has every buffer that could be asked for
    /// its own, so that adding or removing a `.length()` changes no slot and no Rust type.
    pub(super) fn add_buffer_sizes(&mut self) {
        let (mut buffers, mut members) = (Vec::new(), Vec::new());
        let (mut declared_in, mut active_in) = (BTreeSet::new(), BTreeSet::new());
        for (index, linked) in self.resources.iter().enumerate() {
            let Resource { name, kind: ResourceKind::Buffer { ty, .. }, count, .. } = &linked.resource else {
                continue;
            };
            // The sizes of an unsized array take a buffer of their own, which only a host that needs them should make.
            let could_be_asked = ty.runtime_stride().is_some() && *count != Count::Unsized;
            if !could_be_asked && !self.uses(linked).iter().any(|(_, used)| used.measured) {
                continue;
            }
            buffers.push(index);
            members.push((name.as_str(), *count));
            declared_in.extend(&linked.resource.declared_in);
            active_in.extend(self.uses(linked).into_iter().filter(|(_, used)| used.measured).map(|(entry, _)| entry));
        }
        if buffers.is_empty() {
            return;
        }
        let (kind, role) = (block_of_words("BufferSizes", &members), Role::BufferSizes { buffers });
        let mut added =
            LinkedResource::new("buffer_sizes".to_owned(), (0, bindings::BUFFER_SIZES), role, kind, Count::One);
        added.resource.declared_in = declared_in.into_iter().collect_vec();
        added.resource.active_in = active_in.into_iter().collect_vec();
        self.resources.push(added);
    }
}

/// A uniform buffer with a `u32` for each member, or an array of them, or the address of an unsized array.
fn block_of_words(name: &str, members: &[(&str, Count)]) -> ResourceKind {
    let mut block = Struct { name: name.to_owned(), size: 0, members: Vec::new() };
    for &(name, count) in members {
        let word = Type::Scalar(Scalar::U32);
        let member = match count {
            Count::One => Member::new(name, block.size, word),
            Count::Array(len) => {
                Member::new(name, block.size, Type::Array { element: Box::new(word), len: Some(len), stride: 4 })
            }
            Count::Unsized => Member::new(name, block.size.next_multiple_of(8), Type::Scalar(Scalar::U64)),
        };
        block.size = member.offset + member.ty.size();
        block.members.push(member);
    }
    if members.iter().any(|&(_, count)| count == Count::Unsized) {
        block.size = block.size.next_multiple_of(8);
    }
    ResourceKind::Buffer { storage: None, min_size: block.size, ty: Type::Struct(block), dynamic_offset: false }
}
