//! One list of resources from the declarations of all modules.

mod added;
mod bindings;
mod collisions;
mod kinds;
mod merge;
mod numbering;
mod unused;

pub(crate) use self::bindings::{SAMPLER_SHIFT, Taken};
pub(super) use self::collisions::Conflict;
use self::merge::{merge, names_agree};
use super::{Entry, Unit};
use crate::compiler::ir::ValueId;
use crate::compiler::lists::{CollectVec, sort_by_key, sort_unique};
use crate::compiler::model::{Count, Resource, ResourceKind, Role};
use crate::compiler::reflect::{Declaration, Use};
use crate::compiler::{Diagnostic, Options};

pub(super) struct LinkedResource {
    pub resource: Resource,
    pub input_attachment: Option<u32>,
    /// The variables that it is, each with the index of its unit.
    pub variables: Vec<(usize, ValueId)>,
    /// It is a texture that comes with its sampler.
    is_combined: bool,
    /// The user did not write where it is.
    is_implicit: bool,
}

struct Linker<'a> {
    units: &'a [Unit],
    entries: &'a [Entry<'a>],
    options: &'a Options,
    resources: Vec<LinkedResource>,
}

/// The resources, and those of them that keep a vertex and a fragment stage apart.
pub(super) fn link(
    units: &[Unit],
    entries: &[Entry<'_>],
    options: &Options,
) -> Result<(Vec<LinkedResource>, Vec<Conflict>), Vec<Diagnostic>> {
    let mut linker = Linker { units, entries, options, resources: Vec::new() };
    let places = numbering::places(units);
    for (index, unit) in units.iter().enumerate() {
        for (declaration, &place) in unit.declarations.iter().zip(&places[index]) {
            linker.declare(index, declaration, place);
        }
    }
    sort_by_key(&mut linker.resources, |linked| (linked.resource.role != Role::Declared, linked.place()));
    let declared = linker.resources.iter().filter(|linked| linked.resource.role == Role::Declared);
    let mut taken = Taken(declared.map(LinkedResource::place).collect());

    linker.note_activity();
    let conflicts = linker.resolve_collisions(&mut taken)?;
    linker.add_split_samplers(&mut taken);
    linker.note_activity();
    linker.refine_kinds();
    linker.settle_unused_textures();
    linker.bind_push_constants(&mut taken);
    linker.add_draw_parameters(&mut taken);
    linker.add_buffer_sizes();
    Ok((linker.resources, conflicts))
}

impl LinkedResource {
    fn new(name: String, (set, binding): (u32, u32), role: Role, kind: ResourceKind, count: Count) -> Self {
        let (wgsl_bindings, declared_in, active_in) = (Vec::new(), Vec::new(), Vec::new());
        let resource = Resource {
            name,
            set,
            binding,
            role,
            kind,
            count,
            wgsl_bindings,
            is_binding_array: false,
            wgsl_capacity: None,
            wgsl_type: None,
            msl: None,
            declared_in,
            active_in,
            is_measured: false,
            has_open_kind: false,
        };
        Self { resource, input_attachment: None, variables: Vec::new(), is_combined: false, is_implicit: false }
    }

    fn place(&self) -> (u32, u32) {
        (self.resource.set, self.resource.binding)
    }

    fn shares_binding(&self, other: &Self) -> bool {
        self.place() == other.place() && self.resource.role == other.resource.role
    }

    /// Whether one file declares both.
    fn shares_unit(&self, other: &Self) -> bool {
        self.variables.iter().any(|(unit, _)| other.variables.iter().any(|(other_unit, _)| unit == other_unit))
    }
}

impl Linker<'_> {
    /// Adds a resource, unless the declaration is another file's view of a known one.
    fn declare(&mut self, unit: usize, declaration: &Declaration, place: Option<(u32, u32)>) {
        let (role, place) = match place {
            Some(place) => (Role::Declared, place),
            None => (Role::PushConstants, (0, bindings::PUSH_CONSTANTS)),
        };
        let Declaration { name, kind, count, .. } = declaration;
        let mut new = LinkedResource::new(name.clone(), place, role, kind.clone(), *count);
        new.resource.declared_in =
            (0..self.entries.len()).filter(|&entry| self.entries[entry].unit == unit).collect_vec();
        new.input_attachment = declaration.input_attachment;
        new.is_combined = declaration.is_combined;
        new.is_implicit = declaration.has_implicit_binding;
        new.variables.push((unit, declaration.variable));

        for index in 0..self.resources.len() {
            let Some(kind) = self.common_kind(&self.resources[index], &new) else { continue };
            let known = &mut self.resources[index];
            known.resource.kind = kind;
            known.resource.declared_in.append(&mut new.resource.declared_in);
            sort_unique(&mut known.resource.declared_in);
            known.variables.append(&mut new.variables);
            known.is_combined |= new.is_combined;
            known.is_implicit |= new.is_implicit;
            return;
        }
        self.resources.push(new);
    }

    /// The kind of the one resource that both are, if they are one.
    fn common_kind(&self, known: &LinkedResource, new: &LinkedResource) -> Option<ResourceKind> {
        if !known.shares_binding(new) || known.resource.count != new.resource.count {
            return None;
        }
        // Slang gives each entry point of a file push constants of its own.
        if known.shares_unit(new) && new.resource.role != Role::PushConstants {
            return None;
        }
        // Stages that never meet need not agree, and keep their own types.
        if known.resource.kind != new.resource.kind && !self.may_share_pipeline(known, new) {
            return None;
        }
        // The parameters of two files' entry points are at equal offsets by chance, so equal bytes are not enough.
        let are_parameters = new.resource.role == Role::PushConstants && (known.is_implicit || new.is_implicit);
        if are_parameters && !known.shares_unit(new) && !names_agree(&known.resource.kind, &new.resource.kind) {
            return None;
        }
        merge(&known.resource.kind, &new.resource.kind)
    }

    /// Goes by the stages alone, so that no binding depends on which varyings are read.
    fn may_share_pipeline(&self, a: &LinkedResource, b: &LinkedResource) -> bool {
        let stages = |linked: &LinkedResource| {
            linked.resource.declared_in.iter().map(|&entry| self.entries[entry].point.stage).collect_vec()
        };
        let others = stages(b);
        a.shares_unit(b) || stages(a).into_iter().any(|own| others.iter().any(|&other| own.may_run_with(other)))
    }

    /// Each entry point whose code uses a resource, with what it does.
    fn uses(&self, linked: &LinkedResource) -> Vec<(usize, &Use)> {
        let mut uses = Vec::new();
        for (index, entry) in self.entries.iter().enumerate() {
            for (unit, variable) in &linked.variables {
                if let Some(used) = entry.usage.get(*variable).filter(|_| *unit == entry.unit) {
                    uses.push((index, used));
                }
            }
        }
        uses
    }

    /// A language may count a use that leaves no code, as WGSL does `_ = scene;`.
    fn note_activity(&mut self) {
        for index in 0..self.resources.len() {
            let is_measured = self.uses(&self.resources[index]).iter().any(|(_, used)| used.measured);
            self.resources[index].resource.is_measured = is_measured;
        }
        for linked in &mut self.resources {
            let is_used_by = |entry: &Entry<'_>| {
                let mut own = linked.variables.iter().filter(|(unit, _)| *unit == entry.unit);
                own.any(|(_, variable)| {
                    entry.usage.get(*variable).is_some() || entry.point.static_uses.contains(variable)
                })
            };
            linked.resource.active_in =
                (0..self.entries.len()).filter(|&entry| is_used_by(&self.entries[entry])).collect_vec();
        }
    }
}
