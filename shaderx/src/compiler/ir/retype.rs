//! Replaces types throughout a module.

use rustc_hash::FxHashMap;

use super::{Constant, Id, Module, NONE, Struct, Type};

impl Module {
    /// Gives every value the type that `map` makes of its own, and returns the new id of each type.
    ///
    /// `map` gets a type whose parts are mapped already. Struct members and constituents of
    /// constants whose type becomes `Void` are dropped.
    pub fn retype(&mut self, mut map: impl FnMut(&mut Self, Id) -> Id) -> Vec<Id> {
        let mut types: Vec<Id> = (0..self.bound() as Id).collect();
        let mut changed = false;
        for old in self.type_ids() {
            let rebuilt = self.with_parts(old, &types);
            types[old as usize] = map(self, rebuilt);
            changed |= types[old as usize] != old;
        }
        if changed {
            self.apply_types(&types);
        }
        types
    }

    fn with_parts(&mut self, ty: Id, types: &[Id]) -> Id {
        let new = |part: Id| types[part as usize];
        match self.ty(ty) {
            Type::Array { element, len, stride } if new(element) != element => {
                self.intern(Type::Array { element: new(element), len, stride })
            }
            Type::Pointer(class, pointee) if new(pointee) != pointee => self.pointer(class, new(pointee)),
            Type::SampledImage(image) => self.intern(Type::SampledImage(new(image))),
            Type::Struct(_) if self.members(ty).iter().any(|member| new(member.ty) != member.ty) => {
                let mut structure = Struct::clone(self.structure(ty));
                structure.members.iter_mut().for_each(|member| member.ty = new(member.ty));
                structure.members.retain(|member| self.ty(member.ty) != Type::Void);
                self.intern_struct(structure)
            }
            _ => ty,
        }
    }

    fn apply_types(&mut self, types: &[Id]) {
        // Constants keep their ids, so two can now be equal, which does no harm.
        self.constants = FxHashMap::with_capacity_and_hasher(self.constants.len(), Default::default());
        for id in 0..types.len() as Id {
            let old = self.type_of(id);
            let ty = types[old as usize];
            self.set_type_of(id, ty);
            match self.as_constant(id).cloned() {
                Some(Constant::Composite(parts)) if ty != old => {
                    let kept = parts.iter().copied().filter(|&part| self.kind(part) != Type::Void).collect();
                    self.redefine(id, Constant::Composite(kept));
                }
                Some(Constant::Derived(inst)) => {
                    self.redefine(id, Constant::Derived(super::Inst { ty, ..(*inst).clone() }.into()))
                }
                Some(Constant::Override { .. } | Constant::IsSet(_)) | None => {}
                Some(constant) => _ = self.constants.entry((ty, constant)).or_insert(id),
            }
        }
        for id in self.globals.clone() {
            self.edit_global(id, |global| global.ty = types[global.ty as usize]);
        }
        for function in &mut self.functions {
            function.result = types[function.result as usize];
            for block in &mut function.blocks {
                for inst in &mut block.insts {
                    if inst.ty != NONE {
                        inst.ty = types[inst.ty as usize];
                    }
                }
            }
        }
    }
}
