//! One list of resources from the declarations of all modules.

use super::bindings::{self, Taken};
use super::merge::merge;
use super::{Entry, Unit};
use crate::compiler::input::Registers;
use crate::compiler::ir::{BuiltIn, Id};
use crate::compiler::model::{
    Access, Count, Member, Resource, ResourceKind, Role, SampleType, SamplerKind, Stage, Struct, Type,
};
use crate::compiler::reflect::{Declaration, Use};
use crate::compiler::{Diagnostic, Options, ResourceOptions};
use crate::layout::Scalar;

pub(super) struct LinkedResource {
    pub resource: Resource,
    pub input_attachment: Option<u32>,
    /// The variables that it is, each with its unit.
    variables: Vec<(usize, Id)>,
    is_combined: bool,
}

struct Linker<'a> {
    units: &'a [Unit],
    entries: &'a [Entry],
    pair: Option<(usize, usize)>,
    options: &'a Options,
    resources: Vec<LinkedResource>,
}

pub(super) fn link(
    units: &mut [Unit],
    entries: &[Entry],
    pair: Option<(usize, usize)>,
    options: &Options,
) -> Result<Vec<LinkedResource>, Vec<Diagnostic>> {
    let mut linker = Linker { units, entries, pair, options, resources: Vec::new() };
    for (index, unit) in units.iter().enumerate() {
        unit.declarations.iter().for_each(|declaration| linker.declare(index, declaration));
    }
    linker
        .resources
        .sort_by_key(|linked| (linked.resource.role != Role::Declared, linked.resource.set, linked.resource.binding));
    let mut taken = Taken(linker.declared().map(|linked| (linked.resource.set, linked.resource.binding)).collect());
    linker.note_activity();
    linker.resolve_collisions(&mut taken)?;
    linker.split_samplers(&mut taken);
    linker.refine_kinds();
    linker.add_buffers(&mut taken);
    let mut resources = linker.resources;
    for (index, linked) in resources.iter_mut().enumerate() {
        for &(unit, variable) in &linked.variables {
            units[unit].module.edit_global(variable, |global| global.resource = Some(index));
        }
        let resource = &mut linked.resource;
        let is_unbound = matches!(resource.role, Role::BufferSizes { .. })
            || resource.role == Role::PushConstants && options.immediates;
        resource.wgsl_bindings.extend((resource.count == Count::One && !is_unbound).then_some(resource.binding));
    }
    Ok(resources)
}

/// How far a resource moves if its HLSL register class loses a binding to another.
fn register_shift(kind: &ResourceKind) -> u32 {
    match kind {
        ResourceKind::Buffer { storage: None, .. } => 0,
        ResourceKind::Buffer { storage: Some(Access::Read), .. }
        | ResourceKind::Texture { .. }
        | ResourceKind::AccelerationStructure => bindings::TEXTURE_SHIFT,
        ResourceKind::Buffer { .. } | ResourceKind::StorageTexture { .. } => bindings::STORAGE_SHIFT,
        ResourceKind::Sampler(_) => bindings::SAMPLER_SHIFT,
    }
}

fn uniform_words(name: &str, members: Vec<(String, Count)>) -> ResourceKind {
    let mut size = 0;
    let member = |(name, count): (String, Count)| {
        let ty = match count {
            Count::Array(len) => {
                Type::Array { element: Box::new(Type::Scalar(Scalar::U32)), len: Some(len), stride: 4 }
            }
            _ => Type::Scalar(Scalar::U32),
        };
        let offset = size;
        size += ty.size();
        Member { name, offset, ty }
    };
    let members = members.into_iter().map(member).collect();
    let ty = Type::Struct(Struct { name: name.to_owned(), size, members });
    ResourceKind::Buffer { storage: None, ty, min_size: size, dynamic_offset: false }
}

impl LinkedResource {
    fn new(name: String, (set, binding): (u32, u32), role: Role, kind: ResourceKind, count: Count) -> Self {
        let (wgsl_bindings, declared_in, active_in) = (Vec::new(), Vec::new(), Vec::new());
        let resource =
            Resource { name, set, binding, role, kind, count, wgsl_bindings, msl: None, declared_in, active_in };
        Self { resource, input_attachment: None, variables: Vec::new(), is_combined: false }
    }

    fn shares_binding(&self, other: &Self) -> bool {
        let (a, b) = (&self.resource, &other.resource);
        (a.set, a.binding, &a.role) == (b.set, b.binding, &b.role)
    }
}

impl Linker<'_> {
    fn declared(&self) -> impl Iterator<Item = &LinkedResource> {
        self.resources.iter().filter(|linked| linked.resource.role == Role::Declared)
    }

    fn share_pipeline(&self, a: &[usize], b: &[usize]) -> bool {
        a.iter().any(|x| b.iter().any(|y| x == y || self.pair == Some((*x, *y)) || self.pair == Some((*y, *x))))
    }

    fn declare(&mut self, unit: usize, declaration: &Declaration) {
        let role = if declaration.place.is_some() { Role::Declared } else { Role::PushConstants };
        let place = declaration.place.unwrap_or((0, bindings::PUSH_CONSTANTS));
        let mut new =
            LinkedResource::new(declaration.name.clone(), place, role, declaration.kind.clone(), declaration.count);
        new.resource.declared_in = (0..self.entries.len()).filter(|&entry| self.entries[entry].unit == unit).collect();
        (new.input_attachment, new.is_combined) = (declaration.input_attachment, declaration.is_combined);
        new.variables.push((unit, declaration.variable));
        let merged = self.resources.iter().enumerate().find_map(|(index, known)| {
            // Slang gives each entry point of a file push constants of its own.
            let is_elsewhere =
                known.variables.iter().all(|&(own, _)| own != unit) || new.resource.role == Role::PushConstants;
            let may_differ = self.share_pipeline(&known.resource.declared_in, &new.resource.declared_in);
            let fits = known.shares_binding(&new) && known.resource.count == new.resource.count && is_elsewhere;
            (fits && (may_differ || known.resource.kind == new.resource.kind)).then_some(())?;
            Some((index, merge(&known.resource.kind, &new.resource.kind)?))
        });
        let Some((index, kind)) = merged else { return self.resources.push(new) };
        let known = &mut self.resources[index];
        known.resource.kind = kind;
        known.resource.declared_in.append(&mut new.resource.declared_in);
        known.resource.declared_in.sort_unstable();
        known.resource.declared_in.dedup();
        known.variables.append(&mut new.variables);
        known.is_combined |= new.is_combined;
    }

    /// Each entry point that uses a resource, with what it does.
    fn uses<'s>(&'s self, linked: &'s LinkedResource) -> impl Iterator<Item = (usize, &'s Use)> {
        self.entries.iter().enumerate().flat_map(move |(index, entry)| {
            let own = linked.variables.iter().filter(move |&&(unit, _)| unit == entry.unit);
            own.filter_map(move |(_, variable)| Some((index, entry.usage.0.get(variable)?)))
        })
    }

    fn note_activity(&mut self) {
        for index in 0..self.resources.len() {
            self.resources[index].resource.active_in =
                self.uses(&self.resources[index]).map(|(entry, _)| entry).collect();
        }
    }

    /// Moves what may share a binding in the source but not on a target, and reports the rest.
    fn resolve_collisions(&mut self, taken: &mut Taken) -> Result<(), Vec<Diagnostic>> {
        let (mut moved, mut errors) = (Vec::new(), Vec::new());
        for (index, a) in self.resources.iter().enumerate() {
            for (other, b) in self.resources.iter().enumerate().skip(index + 1).filter(|(_, b)| a.shares_binding(b)) {
                if !self.share_pipeline(&a.resource.declared_in, &b.resource.declared_in) {
                    continue;
                }
                let shifts = [register_shift(&a.resource.kind), register_shift(&b.resource.kind)];
                let registers = [a, b].map(|linked| self.units[linked.variables[0].0].facts.registers);
                let is_pair = shifts.contains(&bindings::SAMPLER_SHIFT) && shifts.contains(&bindings::TEXTURE_SHIFT);
                let is_alias = a.variables.iter().any(|&(unit, _)| b.variables.iter().any(|&(own, _)| own == unit));
                let has_registers =
                    registers.iter().all(|&own| own == Registers::ByClass || is_alias && own == Registers::Unknown);
                if shifts[0] != shifts[1] && (has_registers || is_pair) {
                    moved.push(if shifts[0] > shifts[1] { index } else { other });
                } else if !is_alias || self.share_pipeline(&a.resource.active_in, &b.resource.active_in) {
                    errors.push(self.conflict(a, b));
                }
            }
        }
        moved.sort_unstable();
        moved.dedup();
        for index in moved {
            let resource = &mut self.resources[index].resource;
            let wanted = resource.binding.checked_add(register_shift(&resource.kind));
            resource.binding = taken.claim(resource.set, wanted).unwrap_or(u32::MAX);
        }
        if errors.is_empty() { Ok(()) } else { Err(errors) }
    }

    fn conflict(&self, a: &LinkedResource, b: &LinkedResource) -> Diagnostic {
        let declared_at = |linked: &LinkedResource| {
            let (unit, variable) = linked.variables[0];
            self.units[unit].module.location(self.units[unit].module.declaration_line(variable))
        };
        let what = match a.resource.role {
            Role::Declared => format!("set {}, binding {} is", a.resource.set, a.resource.binding),
            _ => "the push constants are".to_owned(),
        };
        Diagnostic::new(format!("{what} declared in two ways, as `{}` and as `{}`", b.resource.name, a.resource.name))
            .at(declared_at(b))
            .and_at(declared_at(a), "the other declaration")
            .help("declare it alike in both places, or give each a binding of its own")
    }

    fn split_samplers(&mut self, taken: &mut Taken) {
        for texture in std::mem::take(&mut self.resources) {
            let Resource { set, binding, count, .. } = texture.resource;
            let sampler = texture.is_combined.then(|| {
                let place = (set, taken.claim(set, binding.checked_add(bindings::SAMPLER_SHIFT)).unwrap_or(u32::MAX));
                let is_shadow =
                    matches!(texture.resource.kind, ResourceKind::Texture { sample: SampleType::Depth, .. });
                let kind =
                    ResourceKind::Sampler(if is_shadow { SamplerKind::Comparison } else { SamplerKind::Filtering });
                let mut sampler = LinkedResource::new(
                    format!("{}_sampler", texture.resource.name),
                    place,
                    Role::SplitSampler,
                    kind,
                    count,
                );
                for &(unit, variable) in &texture.variables {
                    let module = &self.units[unit].module;
                    let own = module.globals.iter().filter(|&&id| module.global(id).split_from == Some(variable));
                    sampler.variables.extend(own.map(|&id| (unit, id)));
                }
                sampler.resource.declared_in.clone_from(&texture.resource.declared_in);
                sampler
            });
            self.resources.extend([texture].into_iter().chain(sampler));
        }
        self.note_activity();
    }

    fn settings(&self, linked: &LinkedResource) -> ResourceOptions {
        let mut names = linked.variables.iter().map(|&(unit, variable)| {
            let module = &self.units[unit].module;
            module.display_name(module.global(variable).split_from.unwrap_or(variable))
        });
        names.find_map(|name| self.options.resources.get(name)).copied().unwrap_or_default()
    }

    /// Settles what only the settings and the uses in all stages can tell. Samplers follow their textures.
    fn refine_kinds(&mut self) {
        for samplers in [false, true] {
            for index in 0..self.resources.len() {
                if matches!(self.resources[index].resource.kind, ResourceKind::Sampler(_)) == samplers {
                    self.resources[index].resource.kind = self.refined_kind(&self.resources[index]);
                }
            }
        }
    }

    fn refined_kind(&self, linked: &LinkedResource) -> ResourceKind {
        let settings = self.settings(linked);
        let any = |test: fn(&Use) -> bool| self.uses(linked).any(|(_, used)| test(used));
        // The text of WGSL source stays as it is, so its layout must have what that declares.
        let is_fixed = linked.variables.iter().any(|&(unit, _)| self.units[unit].facts.verbatim.is_some());
        let mut kind = linked.resource.kind.clone();
        match &mut kind {
            ResourceKind::Buffer { dynamic_offset, .. } if is_fixed => *dynamic_offset = settings.dynamic_offset,
            ResourceKind::Texture { sample: sample @ SampleType::Float, .. } if is_fixed && settings.depth => {
                *sample = SampleType::UnfilterableFloat;
            }
            ResourceKind::StorageTexture { .. } | ResourceKind::Sampler(SamplerKind::Comparison) if is_fixed => {}
            ResourceKind::Buffer { storage, dynamic_offset, .. } => {
                *dynamic_offset = settings.dynamic_offset;
                // WebGPU lets a vertex stage see read-only storage alone.
                let is_in_vertex =
                    linked.resource.declared_in.iter().any(|&entry| self.entries[entry].point.stage == Stage::Vertex);
                if storage.is_some() && is_in_vertex && !any(|used| used.written) {
                    *storage = Some(Access::Read);
                }
                if any(|used| used.written) {
                    *storage = Some(Access::ReadWrite);
                }
            }
            ResourceKind::Texture { sample: SampleType::Sint | SampleType::Uint, .. } => {}
            ResourceKind::Texture { sample, .. } if settings.depth || any(|used| used.compared) => {
                *sample = SampleType::Depth
            }
            ResourceKind::Texture { sample: sample @ SampleType::Float, .. } if settings.unfilterable => {
                *sample = SampleType::UnfilterableFloat;
            }
            ResourceKind::Texture { .. } => {}
            ResourceKind::StorageTexture { format, access, .. } => {
                *format = format.or(settings.format);
                *access = match (any(|used| used.read), any(|used| used.written)) {
                    (true, true) => Access::ReadWrite,
                    (true, false) => Access::Read,
                    (false, true) => Access::Write,
                    (false, false) => *access,
                };
            }
            ResourceKind::Sampler(sampler) if any(|used| used.compared) => *sampler = SamplerKind::Comparison,
            ResourceKind::Sampler(sampler) if settings.unfilterable || self.samples_unfilterable(linked) => {
                *sampler = SamplerKind::NonFiltering;
            }
            ResourceKind::Sampler(_) | ResourceKind::AccelerationStructure => {}
        }
        kind
    }

    /// WebGPU filters neither depth nor integers.
    fn samples_unfilterable(&self, sampler: &LinkedResource) -> bool {
        let is_unfilterable = |texture: (usize, Id)| {
            let mut own = self.resources.iter().filter(|linked| linked.variables.contains(&texture));
            own.any(|linked| !matches!(linked.resource.kind, ResourceKind::Texture { sample: SampleType::Float, .. }))
        };
        self.uses(sampler)
            .any(|(entry, used)| used.samples.iter().any(|&id| is_unfilterable((self.entries[entry].unit, id))))
    }

    fn add_buffers(&mut self, taken: &mut Taken) {
        if self.resources.iter().any(|linked| linked.resource.role == Role::PushConstants) {
            let binding = taken.claim(0, Some(bindings::PUSH_CONSTANTS)).unwrap_or(u32::MAX);
            let blocks = self.resources.iter_mut().filter(|linked| linked.resource.role == Role::PushConstants);
            blocks.for_each(|linked| linked.resource.binding = binding);
        }
        let needs_base = |entry: &Entry| {
            let mut built_ins =
                entry.usage.0.keys().filter_map(|&id| self.units[entry.unit].module.global(id).io.built_in);
            built_ins.any(|built_in| matches!(built_in, BuiltIn::BaseVertex | BuiltIn::BaseInstance))
        };
        let users: Vec<usize> = (0..self.entries.len()).filter(|&entry| needs_base(&self.entries[entry])).collect();
        if !users.is_empty() {
            let members = ["base_vertex", "base_instance"].map(|name| (name.to_owned(), Count::One));
            let binding = taken.claim(0, Some(bindings::DRAW_PARAMETERS)).unwrap_or(u32::MAX);
            self.add(
                "draw_parameters",
                binding,
                Role::DrawParameters,
                uniform_words("DrawParameters", members.into()),
                users,
            );
        }
        let measuring = |linked| self.uses(linked).filter(|(_, used)| used.measured).map(|(entry, _)| entry);
        let buffers: Vec<usize> =
            (0..self.resources.len()).filter(|&index| measuring(&self.resources[index]).next().is_some()).collect();
        if !buffers.is_empty() {
            let mut users: Vec<usize> = self.resources.iter().flat_map(measuring).collect();
            users.sort_unstable();
            users.dedup();
            let members = buffers
                .iter()
                .map(|&index| &self.resources[index].resource)
                .map(|buffer| (buffer.name.clone(), buffer.count));
            let kind = uniform_words("BufferSizes", members.collect());
            self.add("buffer_sizes", bindings::BUFFER_SIZES, Role::BufferSizes { buffers }, kind, users);
        }
    }

    fn add(&mut self, name: &str, binding: u32, role: Role, kind: ResourceKind, users: Vec<usize>) {
        let mut added = LinkedResource::new(name.to_owned(), (0, binding), role, kind, Count::One);
        (added.resource.declared_in, added.resource.active_in) = (users.clone(), users);
        self.resources.push(added);
    }
}
