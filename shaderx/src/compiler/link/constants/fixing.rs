//! Fixes at build time the specialization constants that no target can leave open.
//!
//! ```text
//! before: layout(constant_id = 0) const int N = 4;   float weights[N];
//! after:  const int N = 4;                           float weights[4];
//! ```

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::override_id;
use crate::compiler::Diagnostic;
use crate::compiler::ir::{Constant, ImageOp, Length, Module, StorageClass, Type, TypeId, ValueId};
use crate::compiler::lists::CollectVec;

/// Specialization ids, by what depends on them.
#[derive(Default)]
pub(super) struct Needs {
    /// Their values are needed at build time.
    pub fixed: BTreeSet<u32>,
    /// They size a workgroup array: the one place where both targets take a length that is not known yet.
    pub sizing: BTreeSet<u32>,
}

impl Needs {
    pub fn add(&mut self, module: &Module) {
        let (mut fixed, mut sizing) = (Vec::new(), Vec::new());
        for &variable in &module.globals {
            let global = module.global(variable);
            match constant_length(module.ty(global.ty)) {
                Some(len) if global.class == StorageClass::Workgroup && module.is_short_arithmetic(len) => {
                    sizing.push(len);
                    add_lengths(module, module.element(global.ty, 0), &mut fixed);
                }
                _ => add_lengths(module, global.ty, &mut fixed),
            }
        }
        for function in &module.functions {
            for &variable in &function.variables {
                add_lengths(module, module.type_of(variable), &mut fixed);
            }
        }
        module.visit(|inst| {
            if matches!(module.ty(inst.ty), Type::Array { .. } | Type::Struct(_)) {
                add_lengths(module, inst.ty, &mut fixed);
            }
            if let Some(op) = ImageOp::decode(inst) {
                fixed.extend([op.const_offset, op.four_offsets, op.component].into_iter().flatten());
            }
        });
        // The host can work out a workgroup's size only from a constant that is that size.
        fixed.extend(workgroup_sizes(module).filter(|&len| override_id(module, len).is_none()));

        self.fixed.extend(ids_behind(module, fixed));
        self.sizing.extend(ids_behind(module, sizing));
    }
}

fn constant_length(ty: Type) -> Option<ValueId> {
    if let Type::Array { len: Length::Constant(len), .. } = ty { Some(len) } else { None }
}

/// Adds the constants that size the arrays anywhere in a type.
fn add_lengths(module: &Module, ty: TypeId, lengths: &mut Vec<ValueId>) {
    module.find_in_type::<()>(ty, &mut |inner| {
        lengths.extend(constant_length(inner));
        None
    });
}

fn workgroup_sizes(module: &Module) -> impl Iterator<Item = ValueId> {
    module.entry_points.iter().filter_map(|entry| entry.workgroup_size).flatten()
}

/// The ids of the specialization constants that these constants are made from.
fn ids_behind(module: &Module, mut constants: Vec<ValueId>) -> Vec<u32> {
    let mut seen = FxHashSet::default();
    while let Some(constant) = constants.pop() {
        if seen.insert(constant)
            && let Some(Constant::Derived(inst)) = module.as_constant(constant)
        {
            match module.resolved_part(constant) {
                Some(part) => constants.push(part),
                None => constants.extend(&inst.args),
            }
        }
    }
    seen.into_iter().filter_map(|constant| override_id(module, constant)).collect_vec()
}

/// Turns the constants with these ids, and all that is made of them alone, into plain ones.
pub(super) fn fix(module: &mut Module, ids: &BTreeSet<u32>) -> Result<(), Diagnostic> {
    for constant in module.spec_constants.clone() {
        let plain = match module.as_constant(constant).cloned() {
            Some(Constant::Override { id, default }) if ids.contains(&id) => Some(Constant::Scalar(default)),
            Some(Constant::IsSet(given)) if !module.is_specializable(given) => Some(Constant::Scalar(0)),
            Some(Constant::Derived(_)) => module.fold(constant),
            _ => None,
        };
        if let Some(plain) = plain {
            module.redefine(constant, plain);
        }
    }
    module.spec_constants =
        module.spec_constants.iter().copied().filter(|&it| module.is_specializable(it)).collect_vec();
    let lengths = module.type_ids().iter().filter_map(|&ty| constant_length(module.ty(ty)));
    if let Some(len) = lengths.chain(workgroup_sizes(module)).find(|&len| module.default_length(len).is_none()) {
        let message = "the setting `constants` makes a length zero or negative";
        return Err(module.error(module.declaration_line(len), message));
    }
    module.retype(|module, ty| {
        let Type::Array { element, len: Length::Constant(len), stride } = module.ty(ty) else { return ty };
        let Some(len) = module.index(len) else { return ty };
        module.intern(Type::Array { element, len: Length::Fixed(len), stride })
    });
    Ok(())
}
