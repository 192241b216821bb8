//! Writes outputs in place where they fit a plain variable, and else through a private copy.

use super::plan::{Part, Plan};
use crate::compiler::ir::{Builder, BuiltIn, Global, List, Module, Op, StorageClass, Type, ValueId};
use crate::compiler::reflect::Leaf;

pub(super) struct Outputs<'p> {
    plan: &'p Plan,
    flip_y: bool,
    /// Each output that cannot be written in place, and its private copy.
    copies: Vec<(ValueId, ValueId)>,
}

impl<'p> Outputs<'p> {
    pub fn new(module: &mut Module, plan: &'p Plan, flip_y: bool) -> Self {
        let mut outputs = Self { plan, flip_y, copies: Vec::new() };
        for variable in outputs.needing_copies(module) {
            let Global { ty, initializer, .. } = *module.global(variable);
            let name = module.name(variable).cloned().unwrap_or_else(|| "outputs".into());
            let copy = module.add_global(Some(name), Global { initializer, ..Global::new(StorageClass::Private, ty) });
            outputs.copies.push((variable, copy));
        }
        outputs
    }

    fn needing_copies(&self, module: &Module) -> Vec<ValueId> {
        let mut variables = module.globals.clone();
        variables.retain(|&variable| {
            let global = module.global(variable);
            global.class == StorageClass::Output && global.initializer.is_some() && self.plan.parts(variable).is_some()
        });
        let producers = module.producers();
        for function in &module.functions {
            // The targets return their outputs, so only an entry point has them.
            let is_entry = module.entry_point_of(function.id).is_some();
            function.visit(|inst| {
                let (Op::Load | Op::Store, Some(pointer)) = (inst.op, inst.pointer()) else { return };
                if !matches!(module.class_of(pointer), Some(StorageClass::Output)) {
                    return;
                }
                let (variable, indices) = producers.path(pointer);
                let part = self.plan.part_at(module, variable, indices);
                let is_in_place = is_entry && part.is_some_and(|part| self.fits_in_place(module, part));
                if !is_in_place && self.plan.parts(variable).is_some() && !variables.contains(&variable) {
                    variables.push(variable);
                }
            });
        }
        variables
    }

    fn fits_in_place(&self, module: &Module, part: &Part) -> bool {
        let Some(plain) = part.only_plain() else { return false };
        let is_vector = matches!(module.ty(part.leaf.ty), Type::Numeric(..));
        is_vector && module.pointee(plain) == part.leaf.ty && !self.is_flipped(module, plain)
    }

    fn is_flipped(&self, module: &Module, plain: ValueId) -> bool {
        self.flip_y && module.global(plain).io.built_in == Some(BuiltIn::Position)
    }

    /// The pointer that takes the place of one into a declared output.
    pub fn redirect(&self, b: &mut Builder<'_>, pointer: ValueId) -> ValueId {
        let (variable, indices) = b.path(pointer);
        let indices = List::from(indices);
        if let Some(&(_, copy)) = self.copies.iter().find(|(own, _)| *own == variable) {
            return b.chain(copy, &indices);
        }
        let part = self.plan.part_at(b, variable, &indices).expect("an output without a copy is written in place");
        let plain = part.only_plain().expect("what is written in place has one plain variable");
        b.chain(plain, &indices[part.leaf.path.len()..])
    }

    /// If the current function is an entry point, fills its plain variables from the copies.
    pub fn write_back(&self, b: &mut Builder<'_>) {
        let function = b.function.id;
        let Some(entry) = b.entry_point_of(function).filter(|_| !self.copies.is_empty()) else { return };
        for plain in entry.interface.clone() {
            // Entry points share plain variables, so another's copy may stand for this one too.
            let mut sources = Vec::new();
            for &(variable, copy) in &self.copies {
                for part in self.plan.parts(variable).unwrap_or_default() {
                    if part.plain.contains(&(function, plain)) {
                        sources.push((&part.leaf, b.chain_at(copy, &part.leaf.path)));
                    }
                }
            }
            let Some(&(leaf, source)) = sources.first() else { continue };
            if matches!(b.ty(leaf.ty), Type::Array { .. }) {
                copy_elements(b, source, plain);
                continue;
            }
            let mut value = combine(b, plain, &sources);
            if self.is_flipped(b, plain) {
                value = negate_y(b, value);
            }
            b.store(plain, value);
        }
    }
}

/// Clip distances may be a C array, which cannot be assigned.
fn copy_elements(b: &mut Builder<'_>, source: ValueId, plain: ValueId) {
    for index in 0..b.part_count(b.pointee(plain)).unwrap_or(0) {
        let (from, to) = (b.chain_at(source, &[index]), b.chain_at(plain, &[index]));
        let value = b.load(from);
        b.store(to, value);
    }
}

fn negate_y(b: &mut Builder<'_>, position: ValueId) -> ValueId {
    let float = b.element(b.type_of(position), 0);
    let signs = [1.0, -1.0, 1.0, 1.0].map(|sign| b.float(float, sign));
    let signs = b.concatenate(&signs);
    b.binary(Op::FMul, position, signs)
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
