//! Deals with two resources at one binding.
//!
//! HLSL's `b0` and `t0` may be used together, so one of them moves. Any others stay where they are
//! declared, and no pipeline can have both.

use std::collections::BTreeSet;

use super::bindings::{SAMPLER_SHIFT, STORAGE_SHIFT, TEXTURE_SHIFT, Taken};
use super::{LinkedResource, Linker};
use crate::compiler::Diagnostic;
use crate::compiler::input::{Facts, Registers};
use crate::compiler::model::{Access, ResourceKind, Role};

/// Two resources at one binding, of which no entry point needs both.
pub(in crate::compiler::link) struct Conflict {
    /// The entry points that need each.
    users: [Vec<usize>; 2],
    pub error: Diagnostic,
}

impl Conflict {
    /// Whether a pipeline of these stages would need both.
    pub fn parts(&self, [a, b]: [usize; 2]) -> bool {
        self.users.iter().all(|users| users.contains(&a) || users.contains(&b))
    }
}

/// How far a resource moves if its HLSL register class loses a binding to another.
fn register_shift(kind: &ResourceKind) -> u32 {
    match kind {
        ResourceKind::Buffer { storage: None, .. } => 0,
        ResourceKind::Buffer { storage: Some(Access::Read), .. }
        | ResourceKind::Texture { .. }
        | ResourceKind::AccelerationStructure => TEXTURE_SHIFT,
        ResourceKind::Buffer { .. } | ResourceKind::StorageTexture { .. } => STORAGE_SHIFT,
        ResourceKind::Sampler(_) => SAMPLER_SHIFT,
    }
}

impl Linker<'_> {
    /// Moves what may share a binding in the source but not on a target, and returns the rest.
    ///
    /// # Errors
    /// If one entry point needs two resources at one binding.
    pub(super) fn resolve_collisions(&mut self, taken: &mut Taken) -> Result<Vec<Conflict>, Vec<Diagnostic>> {
        let (mut moved, mut conflicts, mut errors) = (BTreeSet::new(), Vec::new(), Vec::new());
        for (index, a) in self.resources.iter().enumerate() {
            for (other, b) in self.resources.iter().enumerate().skip(index + 1) {
                if !a.shares_binding(b) || !self.may_share_pipeline(a, b) {
                    continue;
                }
                if self.gives_way(a, b) {
                    moved.insert(index);
                } else if self.gives_way(b, a) {
                    moved.insert(other);
                } else {
                    let conflict = self.conflict(a, b);
                    if conflict.users[0].iter().any(|entry| conflict.users[1].contains(entry)) {
                        errors.push(conflict.error);
                    } else {
                        conflicts.push(conflict);
                    }
                }
            }
        }
        for index in moved {
            let resource = &mut self.resources[index].resource;
            let wanted = resource.binding.checked_add(register_shift(&resource.kind));
            resource.binding = taken.claim(resource.set, wanted).unwrap_or(u32::MAX);
        }
        if errors.is_empty() { Ok(conflicts) } else { Err(errors) }
    }

    /// Whether `mover` leaves the binding to `keeper`.
    fn gives_way(&self, mover: &LinkedResource, keeper: &LinkedResource) -> bool {
        let shifts = (register_shift(&mover.resource.kind), register_shift(&keeper.resource.kind));
        if shifts.0 <= shifts.1 || self.is_verbatim(mover) {
            return false;
        }
        let has_registers = |linked: &LinkedResource| match self.facts(linked).registers {
            Registers::None => false,
            Registers::ByClass => true,
            Registers::Unknown => mover.shares_unit(keeper),
        };
        // Vulkan lets a texture and a sampler view one combined descriptor.
        shifts == (SAMPLER_SHIFT, TEXTURE_SHIFT) || has_registers(mover) && has_registers(keeper)
    }

    fn facts(&self, linked: &LinkedResource) -> &Facts {
        &self.units[linked.variables[0].0].facts
    }

    /// Whether the user's own text declares it, so that its binding and its kind must stay.
    pub(super) fn is_verbatim(&self, linked: &LinkedResource) -> bool {
        linked.variables.iter().any(|&(unit, _)| self.units[unit].facts.verbatim.is_some())
    }

    fn conflict(&self, a: &LinkedResource, b: &LinkedResource) -> Conflict {
        let declared_at = |linked: &LinkedResource| {
            let (unit, variable) = linked.variables[0];
            let module = &self.units[unit].module;
            module.location(module.declaration_line(variable))
        };
        let what = if a.resource.role == Role::PushConstants {
            "the push constants are".to_owned()
        } else {
            format!("set {}, binding {} is", a.resource.set, a.resource.binding)
        };
        let message = format!("{what} declared in two ways, as `{}` and as `{}`", b.resource.name, a.resource.name);
        let help = if register_shift(&a.resource.kind) == register_shift(&b.resource.kind) || self.is_verbatim(a) {
            "declare it alike in both places, or give each a binding of its own"
        } else {
            "give each a binding of its own; if this is OpenGL's GLSL, which numbers blocks and textures apart, \
             set `glsl = \"opengl\"`"
        };
        let error =
            Diagnostic::new(message).at(declared_at(b)).and_at(declared_at(a), "the other declaration").help(help);
        // One file may declare alternatives, and then only a use tells which an entry point needs.
        let users = if a.shares_unit(b) {
            [a.resource.active_in.clone(), b.resource.active_in.clone()]
        } else {
            [a.resource.declared_in.clone(), b.resource.declared_in.clone()]
        };
        Conflict { users, error }
    }
}
