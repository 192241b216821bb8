//! Replaces types throughout a module.

use rustc_hash::FxHashMap;

use super::{Constant, Inst, Module, Struct, Table, Type, TypeId, ValueId};

impl Module {
    /// Gives every value the type that `map` makes of its own, and returns the new id of each type.
    ///
    /// `map` gets a type whose parts are mapped already. Struct members and constituents of
    /// constants whose type becomes `Void` are dropped.
    pub fn retype(&mut self, mut map: impl FnMut(&mut Self, TypeId) -> TypeId) -> Table<TypeId> {
        let mut types = self.table(TypeId::VOID);
        for &ty in self.type_ids() {
            types[ty] = ty;
        }
        let mut changed = false;
        for index in 0..self.type_ids().len() {
            let old = self.type_ids()[index];
            let rebuilt = self.with_parts(old, &types);
            types[old] = map(self, rebuilt);
            changed |= types[old] != old;
        }
        if changed {
            self.apply_types(&types);
        }
        types
    }

    fn with_parts(&mut self, ty: TypeId, types: &Table<TypeId>) -> TypeId {
        let new = |part: TypeId| types[part];
        match self.ty(ty) {
            Type::Array { element, len, stride } if new(element) != element => {
                self.intern(Type::Array { element: new(element), len, stride })
            }
            Type::Pointer(class, pointee) if new(pointee) != pointee => self.pointer(class, new(pointee)),
            Type::SampledImage(image) => self.intern(Type::SampledImage(new(image))),
            Type::Struct(_) if self.members(ty).iter().any(|member| new(member.ty) != member.ty) => {
                let mut structure = Struct::clone(self.structure(ty));
                for member in &mut structure.members {
                    member.ty = new(member.ty);
                }
                structure.members.retain(|member| self.ty(member.ty) != Type::Void);
                self.intern_struct(structure)
            }
            _ => ty,
        }
    }

    fn apply_types(&mut self, types: &Table<TypeId>) {
        // Constants keep their ids, so two can now be equal, which does no harm.
        self.constants = FxHashMap::with_capacity_and_hasher(self.constants.len(), Default::default());
        for id in (0..types.0.len() as u32).map(ValueId) {
            let old = self.type_of(id);
            let ty = types[old];
            self.set_type_of(id, ty);
            match self.as_constant(id).cloned() {
                Some(Constant::Composite(parts)) if ty != old => {
                    let kept = parts.iter().copied().filter(|&part| self.kind(part) != Type::Void).collect();
                    self.redefine(id, Constant::Composite(kept));
                }
                Some(Constant::Derived(inst)) => {
                    self.redefine(id, Constant::Derived(Inst { ty, ..(*inst).clone() }.into()))
                }
                Some(Constant::Override { .. } | Constant::IsSet(_)) | None => {}
                Some(constant) => _ = self.constants.entry((ty, constant)).or_insert(id),
            }
        }
        for id in self.globals.clone() {
            self.edit_global(id, |global| global.ty = types[global.ty]);
        }
        for (ty, _) in &mut self.addressed_types {
            *ty = types[*ty];
        }
        for function in &mut self.functions {
            function.result = types[function.result];
            for block in &mut function.blocks {
                for inst in &mut block.insts {
                    inst.ty = types[inst.ty];
                }
            }
        }
    }
}
