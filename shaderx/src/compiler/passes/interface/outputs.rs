//! Writes outputs in place where they fit a plain variable, and else through a private copy.

use rustc_hash::FxHashMap;

use super::{Context, Declared, leaf_at};
use crate::compiler::ir::{Builder, BuiltIn, Global, Line, Module, Op, StorageClass, Type, ValueId, View};
use crate::compiler::reflect::Leaf;

pub(super) struct Outputs<'d> {
    declared: &'d FxHashMap<ValueId, Declared>,
    /// Each output that cannot be written in place, and its private copy.
    copies: Vec<(ValueId, ValueId)>,
}

/// The first store that may give a leaf another value than the float 1.
pub(super) fn first_store_other_than_one(module: &Module, leaf: &Leaf) -> Option<Line> {
    let producers = module.producers();
    let store = module.find(|inst| {
        let View::Store { pointer, value } = inst.view() else { return false };
        let (variable, indices) = producers.path(pointer);
        let overlaps =
            leaf.path.iter().zip(indices).all(|(&step, &index)| module.index(index).is_none_or(|index| index == step));
        variable == leaf.variable && overlaps && module.bits(value) != Some(1_f32.to_bits().into())
    });
    Some(store?.line)
}

impl<'d> Outputs<'d> {
    pub fn plan(module: &mut Module, context: &Context<'_>, declared: &'d FxHashMap<ValueId, Declared>) -> Self {
        let fits = |leaf: &Leaf, plain: ValueId| {
            let is_flipped = context.options.flip_y && leaf.io.built_in == Some(BuiltIn::Position);
            module.pointee(plain) == leaf.ty && matches!(module.ty(leaf.ty), Type::Numeric(..)) && !is_flipped
        };
        let is_output = |id: &ValueId| declared.contains_key(id) && module.global(*id).class == StorageClass::Output;
        let mut copied: Vec<ValueId> = module
            .globals
            .iter()
            .copied()
            .filter(|id| is_output(id) && module.global(*id).initializer.is_some())
            .collect();
        let producers = module.producers();
        for function in &module.functions {
            let is_entry = module.entry_point_of(function.id).is_some();
            function.visit(|inst| {
                if let View::Load { pointer } | View::Store { pointer, .. } = inst.view()
                    && matches!(module.class_of(pointer), Some(StorageClass::Output))
                {
                    let (variable, indices) = producers.path(pointer);
                    let reached = leaf_at(module, &declared[&variable], indices);
                    let is_in_place = is_entry && matches!(reached, Some((leaf, Some(plain))) if fits(leaf, plain));
                    if !is_in_place && !copied.contains(&variable) {
                        copied.push(variable);
                    }
                }
            });
        }
        let copy = |variable: ValueId| {
            let Global { ty, initializer, .. } = *module.global(variable);
            let name = Some(module.name(variable).cloned().unwrap_or_else(|| "outputs".into()));
            (variable, module.add_global(name, Global { initializer, ..Global::new(StorageClass::Private, ty) }))
        };
        Self { declared, copies: copied.into_iter().map(copy).collect() }
    }

    /// The pointer that takes the place of one into a declared output.
    pub fn redirect(&self, b: &mut Builder<'_>, pointer: ValueId) -> ValueId {
        let (variable, indices) = b.path(pointer);
        let indices = indices.to_vec();
        let copy = self.copies.iter().find(|(own, _)| *own == variable);
        match (copy, leaf_at(b, &self.declared[&variable], &indices)) {
            (Some(&(_, copy)), _) => b.chain(copy, &indices),
            (None, Some((leaf, Some(plain)))) => b.chain(plain, &indices[leaf.path.len()..]),
            (None, _) => pointer,
        }
    }

    /// If the current function is an entry point, fills its plain variables from the copies.
    pub fn write_back(&self, b: &mut Builder<'_>, context: &Context<'_>) {
        let Some(entry) = b.entry_point_of(b.function.id).filter(|_| !self.copies.is_empty()) else {
            return;
        };
        for plain in entry.interface.clone() {
            let mut sources = Vec::new();
            for (variable, copy) in &self.copies {
                let own = self.declared[variable].iter().filter(|(_, own)| *own == Some(plain));
                sources.extend(own.map(|(leaf, _)| (leaf, b.chain_at(*copy, &leaf.path))));
            }
            match (&sources[..], b.ty(b.pointee(plain))) {
                ([], _) => {}
                (_, Type::Numeric(..)) => {
                    let mut value = combine(b, plain, &sources);
                    if context.options.flip_y && b.global(plain).io.built_in == Some(BuiltIn::Position) {
                        let float = b.element(b.type_of(value), 0);
                        let signs = [1.0, -1.0, 1.0, 1.0].map(|sign| b.float(float, sign));
                        let signs = b.concatenate(&signs);
                        value = b.binary(Op::FMul, value, signs);
                    }
                    b.store(plain, value);
                }
                // A target may have clip distances as a C array, which cannot be assigned whole.
                (&[(leaf, source), ..], _) => {
                    for index in 0..b.part_count(leaf.ty).unwrap_or(0) {
                        let (from, to) = (b.chain_at(source, &[index]), b.chain_at(plain, &[index]));
                        let value = b.load(from);
                        b.store(to, value);
                    }
                }
            }
        }
    }
}

/// The value of a plain variable. Components that no leaf gives are 0, 0, 0 and 1.
fn combine(b: &mut Builder<'_>, plain: ValueId, sources: &[(&Leaf, ValueId)]) -> ValueId {
    let (scalar, len) = b.numeric(b.pointee(plain));
    let component = b.scalar(scalar);
    let zero = b.zero(component);
    let fill = b.widen(zero);
    let mut parts = Vec::new();
    let mut next = 0;
    while next < len {
        let part = match sources.iter().find(|(leaf, _)| leaf.io.component == next) {
            Some(&(_, source)) => b.load(source),
            None => b.extract(fill, next),
        };
        next += b.shape(part).1;
        parts.push(b.bitcast(part, scalar));
    }
    b.concatenate(&parts)
}
