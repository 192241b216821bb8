//! Loads and stores through a plan. Indexing reads or writes only the part that it names.

use rspirv::spirv::Scope;

use super::plan::{Plan, Shape};
use crate::compiler::ir::{Builder, Op, Type, TypeId, ValueId};
use crate::compiler::lists::CollectVec;

/// Arrays up to this length of scalars, vectors or matrices are converted without a loop.
const MAX_UNROLLED: u32 = 4;

/// A variable and indices into its storage type.
#[derive(Clone)]
pub(super) struct Place {
    pub variable: ValueId,
    pub indices: Vec<ValueId>,
}

impl Place {
    pub fn pointer(&self, b: &mut Builder<'_>, more: &[ValueId]) -> ValueId {
        b.chain(self.variable, &[&self.indices, more].concat())
    }
}

/// Follows as many indices as lead to one stored part, and returns the rest.
pub(super) fn descend<'p, 'i>(
    b: &mut Builder<'_>,
    mut plan: &'p Plan,
    mut place: Place,
    mut indices: &'i [ValueId],
) -> (&'p Plan, Place, &'i [ValueId]) {
    while let [index, ref rest @ ..] = *indices {
        match (&plan.shape, b.index(index)) {
            (Shape::Array { element, is_wrapped }, _) => {
                place.indices.push(index);
                if *is_wrapped {
                    place.indices.push(b.uint(0));
                }
                plan = element;
            }
            (Shape::Fields(fields), Some(member)) => {
                let (stored, field) = &fields[member as usize];
                if let Some(stored) = *stored {
                    place.indices.push(b.uint(stored));
                }
                plan = field;
            }
            _ => break,
        }
        indices = rest;
    }
    (plan, place, indices)
}

fn is_looped(b: &Builder<'_>, ty: TypeId) -> bool {
    let is_aggregate = |ty: TypeId| matches!(b.ty(ty), Type::Array { .. } | Type::Struct(_));
    matches!(b.ty(ty), Type::Array { element, .. } if is_aggregate(element) || b.part_count(ty) > Some(MAX_UNROLLED))
}

/// Makes a composite from the part that `part` gives for each index.
pub(super) fn assemble(
    b: &mut Builder<'_>,
    ty: TypeId,
    part: &mut dyn FnMut(&mut Builder<'_>, ValueId) -> ValueId,
) -> ValueId {
    let count = b.part_count(ty).unwrap_or(0);
    if is_looped(b, ty) {
        let whole = b.variable(ty);
        b.repeat(count, |b, index| {
            let value = part(b, index);
            let pointer = b.chain(whole, &[index]);
            b.store(pointer, value);
        });
        return b.load(whole);
    }
    assemble_unrolled(b, ty, part)
}

fn assemble_unrolled(
    b: &mut Builder<'_>,
    ty: TypeId,
    part: &mut dyn FnMut(&mut Builder<'_>, ValueId) -> ValueId,
) -> ValueId {
    let indices = (0..b.part_count(ty).unwrap_or(0)).map(|index| b.uint(index)).collect_vec();
    let parts = indices.into_iter().map(|index| part(b, index)).collect_vec();
    b.construct(ty, &parts)
}

/// Something that gives the parts of a composite, by indices that need not be constant.
fn parts_of(b: &mut Builder<'_>, value: ValueId) -> impl Fn(&mut Builder<'_>, ValueId) -> ValueId + use<> {
    let copy = is_looped(b, b.type_of(value)).then(|| b.variable(b.type_of(value)));
    if let Some(copy) = copy {
        b.store(copy, value);
    }
    move |b, index| match copy {
        Some(copy) => {
            let pointer = b.chain(copy, &[index]);
            b.load(pointer)
        }
        None => b.index_value(value, &[index]),
    }
}

/// A value as a type that differs only in its names.
pub(super) fn convert(b: &mut Builder<'_>, value: ValueId, ty: TypeId) -> ValueId {
    if b.type_of(value) == ty {
        return value;
    }
    let part_of = parts_of(b, value);
    assemble(b, ty, &mut |b, index| {
        let part = part_of(b, index);
        convert(b, part, b.indexed(ty, index))
    })
}

fn atomic_operands(b: &mut Builder<'_>, place: &Place) -> Vec<ValueId> {
    vec![place.pointer(b, &[]), b.uint(Scope::Device as u32), b.uint(0)]
}

pub(super) fn load(b: &mut Builder<'_>, plan: &Plan, place: Place, indices: &[ValueId]) -> ValueId {
    let (plan, place, indices) = descend(b, plan, place, indices);
    match (&plan.shape, indices) {
        (Shape::Direct, _) => {
            let pointer = place.pointer(b, indices);
            b.load(pointer)
        }
        (Shape::Atomic, _) => {
            let operands = atomic_operands(b, &place);
            b.op(Op::AtomicLoad, plan.value, &operands)
        }
        (Shape::Bytes, _) => {
            let pointer = place.pointer(b, indices);
            let bytes = b.load(pointer);
            b.compare_with(Op::INotEqual, bytes, 0)
        }
        (Shape::Transposed(rows), []) => {
            let stored = load(b, rows, place, &[]);
            b.op(Op::Transpose, plan.value, &[stored])
        }
        (Shape::Transposed(rows), &[column]) => {
            assemble(b, b.element(plan.value, 0), &mut |b, row| load(b, rows, place.clone(), &[row, column]))
        }
        (Shape::Transposed(rows), &[column, row, ..]) => load(b, rows, place, &[row, column]),
        _ => {
            // Members can be reached by constant indices alone.
            let assemble = if matches!(plan.shape, Shape::Fields(_)) { assemble_unrolled } else { assemble };
            let whole = assemble(b, plan.value, &mut |b, index| load(b, plan, place.clone(), &[index]));
            b.index_value(whole, indices)
        }
    }
}

pub(super) fn store(b: &mut Builder<'_>, plan: &Plan, place: Place, indices: &[ValueId], value: ValueId) {
    let (plan, place, indices) = descend(b, plan, place, indices);
    match (&plan.shape, indices) {
        (Shape::Direct, _) => {
            let pointer = place.pointer(b, indices);
            b.store(pointer, value);
        }
        (Shape::Atomic, _) => {
            let operands = [atomic_operands(b, &place), vec![value]].concat();
            b.statement(Op::AtomicStore, &operands);
        }
        (Shape::Bytes, _) => {
            let pointer = place.pointer(b, indices);
            let ty = b.pointee(pointer);
            let (one, zero) = (b.splat(ty, 1), b.splat(ty, 0));
            let bytes = match b.bits(value) {
                _ if b.is_zero(value) => zero,
                Some(_) => one,
                None => b.select(value, one, zero),
            };
            b.store(pointer, bytes);
        }
        (Shape::Transposed(rows), []) => {
            let transposed = b.op(Op::Transpose, rows.value, &[value]);
            store(b, rows, place, &[], transposed);
        }
        (Shape::Transposed(rows), &[column]) => {
            scatter(b, value, &mut |b, row, part| store(b, rows, place.clone(), &[row, column], part))
        }
        (Shape::Transposed(rows), &[column, row, ..]) => store(b, rows, place, &[row, column], value),
        _ => scatter(b, value, &mut |b, index, part| store(b, plan, place.clone(), &[index], part)),
    }
}

/// Calls `each` with every index of a composite and the part there.
fn scatter(b: &mut Builder<'_>, value: ValueId, each: &mut dyn FnMut(&mut Builder<'_>, ValueId, ValueId)) {
    let (count, part_of) = (b.part_count(b.type_of(value)).unwrap_or(0), parts_of(b, value));
    let mut visit = |b: &mut Builder<'_>, index: ValueId| {
        let part = part_of(b, index);
        each(b, index, part);
    };
    if is_looped(b, b.type_of(value)) {
        return b.repeat(count, visit);
    }
    for index in 0..count {
        let index = b.uint(index);
        visit(b, index);
    }
}
