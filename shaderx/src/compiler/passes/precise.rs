//! Keeps a target's compiler from rearranging or fusing `precise` arithmetic.
//!
//! ```text
//! before: precise lost = b - ((a + b) - a);
//! after:  lost = as_written(b - as_written(as_written(a + b) - a));
//! ```
//!
//! `as_written` returns its argument, by integer arithmetic that a compiler does not see through. So
//! each result is rounded, and nothing is known of it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Context, Result};
use crate::compiler::ir::{Builder, FunctionId, Module, Op, Rewrite, Type, TypeId, ValueId, View};
use crate::compiler::model::Stage;
use crate::layout::Scalar;

#[derive(Default)]
struct Pins {
    /// `as_written` for each type.
    functions: FxHashMap<TypeId, FunctionId>,
    pinned: FxHashSet<ValueId>,
}

pub(crate) fn run(module: &mut Module, context: &Context<'_>) -> Result {
    if module.find(|inst| inst.is_precise).is_none() {
        return Ok(());
    }
    make_position_invariant(module);
    if context.options.drop_precise {
        return Ok(());
    }
    let mut pins = Pins::default();
    module.rewrite(|b, inst| {
        if !inst.is_precise || !inst.has_result() || !is_float(b, inst.ty) {
            return Ok(Rewrite::Keep);
        }
        let mut operands = inst.args.clone();
        for operand in &mut operands {
            if is_float(b, b.type_of(*operand)) && !pins.pinned.contains(operand) && may_be_computed(b, *operand) {
                *operand = pins.pin(b, *operand);
            }
        }
        let result = b.emit_copy(inst, &operands).expect("it has a result");
        Ok(Rewrite::Replace(pins.pin(b, result)))
    })
}

/// Two pipelines that compute a position in the same precise way must get the same one.
fn make_position_invariant(module: &mut Module) {
    for entry in module.entry_points.clone() {
        let mut is_precise = false;
        for function in module.reachable(entry.function) {
            function.visit(|inst| is_precise |= inst.is_precise);
        }
        if entry.stage == Stage::Vertex && is_precise {
            // The pass `interface` heeds it for the position alone.
            for &variable in &entry.interface {
                module.edit_global(variable, |global| global.io.invariant = true);
            }
        }
    }
}

fn is_float(module: &Module, ty: TypeId) -> bool {
    matches!(module.ty(ty), Type::Numeric(scalar, _) | Type::Matrix { scalar, .. } if scalar.is_float())
}

/// Whether a compiler may see the arithmetic that made a value, and join it to the next operation.
fn may_be_computed(b: &Builder<'_>, value: ValueId) -> bool {
    match b.producer(value).map(|inst| inst.view()) {
        Some(View::Load { pointer }) => b.as_global(b.root(pointer)).is_none_or(|it| !it.is_immutable()),
        Some(_) => true,
        None => b.as_constant(value).is_none(),
    }
}

impl Pins {
    fn pin(&mut self, b: &mut Builder<'_>, value: ValueId) -> ValueId {
        let ty = b.type_of(value);
        let pinned = if let Type::Matrix { columns, .. } = b.ty(ty) {
            let mut parts = Vec::new();
            for index in 0..columns {
                let column = b.extract(value, index);
                parts.push(self.pin(b, column));
            }
            b.construct(ty, &parts)
        } else {
            let function = *self.functions.entry(ty).or_insert_with(|| as_written(b, ty));
            b.call(function, ty, &[value])
        };
        self.pinned.insert(pinned);
        pinned
    }
}

/// No square has both bit 0 and bit 2 set, so this flips no bit.
fn as_written(module: &mut Module, ty: TypeId) -> FunctionId {
    module.add_function("as_written", &[("value", ty)], ty, |b, params| {
        let scalar = b.numeric(ty).0;
        let single = b.resize(params[0], Scalar::F32);
        let bits = b.bitcast(single, Scalar::U32);
        let square = b.binary(Op::IMul, bits, bits);
        let shifted = b.binary_with(Op::ShiftRightLogical, square, 2);
        let both = b.binary(Op::BitwiseAnd, square, shifted);
        let zero = b.binary_with(Op::BitwiseAnd, both, 1);
        let same = b.binary(Op::BitwiseXor, bits, zero);
        let same = b.bitcast(same, Scalar::F32);
        b.resize(same, scalar)
    })
}
