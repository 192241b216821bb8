//! Functions of matrices.

use rustc_hash::FxHashMap;

use crate::compiler::ir::{Builder, FunctionId, Inst, Module, Op, TypeId, ValueId};
use crate::compiler::lists::CollectVec;

pub(super) fn outer_product(b: &mut Builder<'_>, inst: &Inst) -> ValueId {
    let [left, right] = inst.operands();
    let count = b.shape(right).1;
    let column = |index: u32| {
        let factor = b.extract(right, index);
        b.binary(Op::VectorTimesScalar, left, factor)
    };
    let columns = (0..count).map(column).collect_vec();
    b.construct(inst.ty, &columns)
}

/// A function that inverts matrices of one type: the adjugate over the determinant.
pub(super) fn inverse_function(module: &mut Module, ty: TypeId) -> FunctionId {
    let size = module.part_count(ty).unwrap_or(0);
    module.add_function(&format!("inverse{size}x{size}"), &[("m", ty)], ty, |b, params| {
        let mut minors = Minors { matrix: params[0], known: FxHashMap::default() };
        let all = (1 << size) - 1;
        let mut columns = Vec::new();
        for column in 0..size {
            let cofactor = |row: u32| {
                let minor = minors.determinant(b, all & !(1 << row), all & !(1 << column));
                if (row + column).is_multiple_of(2) { minor } else { b.op(Op::FNegate, b.type_of(minor), &[minor]) }
            };
            let cofactors = (0..size).map(cofactor).collect_vec();
            columns.push(b.concatenate(&cofactors));
        }
        let (adjugate, determinant) = (b.construct(ty, &columns), minors.determinant(b, all, all));
        let scalar = b.type_of(determinant);
        let one = b.float(scalar, 1.0);
        let scale = b.binary(Op::FDiv, one, determinant);
        b.binary(Op::MatrixTimesScalar, adjugate, scale)
    })
}

/// The determinants of parts of one matrix, each computed once.
struct Minors {
    matrix: ValueId,
    known: FxHashMap<(u32, u32), ValueId>,
}

impl Minors {
    /// `columns` and `rows` are sets of bits.
    fn determinant(&mut self, b: &mut Builder<'_>, columns: u32, rows: u32) -> ValueId {
        if let Some(&known) = self.known.get(&(columns, rows)) {
            return known;
        }
        let first = columns.trailing_zeros();
        let value = if columns.is_power_of_two() {
            let ty = b.element(b.element(b.type_of(self.matrix), 0), 0);
            b.emit(Op::CompositeExtract, ty, &[self.matrix], &[first, rows.trailing_zeros()])
        } else {
            let mut sum = None;
            for (index, row) in (0..4).map(|row| 1 << row).filter(|row| rows & row != 0).enumerate() {
                let (entry, rest) =
                    (self.determinant(b, 1 << first, row), self.determinant(b, columns & !(1 << first), rows & !row));
                let term = b.binary(Op::FMul, entry, rest);
                sum =
                    Some(sum.map_or(term, |sum| b.binary(if index % 2 == 0 { Op::FAdd } else { Op::FSub }, sum, term)));
            }
            sum.expect("a minor has a row")
        };
        self.known.insert((columns, rows), value);
        value
    }
}
