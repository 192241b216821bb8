//! Atomic operations.

use super::Printer;
use crate::compiler::ir::{Inst, Op, ValueId};

pub(super) fn print(
    p: &mut Printer<'_>,
    inst: &Inst,
    pointer: ValueId,
    value: Option<ValueId>,
    comparator: Option<ValueId>,
) {
    let is_signed = p.module.numeric(p.module.pointee(pointer)).0.is_signed();
    let name = match (inst.op, value, comparator) {
        (Op::AtomicCompareExchange, Some(value), Some(comparator)) => {
            return compare_exchange(p, inst, pointer, value, comparator);
        }
        (Op::AtomicSMin, Some(value), _) if !is_signed => return pick_as(p, inst, pointer, value, ("min", "i32")),
        (Op::AtomicSMax, Some(value), _) if !is_signed => return pick_as(p, inst, pointer, value, ("max", "i32")),
        (Op::AtomicUMin, Some(value), _) if is_signed => return pick_as(p, inst, pointer, value, ("min", "u32")),
        (Op::AtomicUMax, Some(value), _) if is_signed => return pick_as(p, inst, pointer, value, ("max", "u32")),
        (Op::AtomicLoad, ..) => "atomicLoad",
        (Op::AtomicStore, ..) => "atomicStore",
        (Op::AtomicExchange, ..) => "atomicExchange",
        (Op::AtomicIAdd, ..) => "atomicAdd",
        (Op::AtomicISub, ..) => "atomicSub",
        (Op::AtomicSMin | Op::AtomicUMin, ..) => "atomicMin",
        (Op::AtomicSMax | Op::AtomicUMax, ..) => "atomicMax",
        (Op::AtomicAnd, ..) => "atomicAnd",
        (Op::AtomicOr, ..) => "atomicOr",
        (Op::AtomicXor, ..) => "atomicXor",
        (other, ..) => p.unsupported(other),
    };
    let mut args = vec![format!("&{}", p.place(pointer).0)];
    args.extend(value.map(|value| p.value(value)));
    p.finish_effect(inst, &format!("{name}({})", args.join(", ")));
}

/// A strong compare-exchange from WGSL's weak one.
fn compare_exchange(p: &mut Printer<'_>, inst: &Inst, pointer: ValueId, value: ValueId, comparator: ValueId) {
    let (retry, comparator) = ExchangeLoop::begin(p, pointer, comparator);
    let value = p.named(value);
    retry.finish(p, inst, &comparator, &value, &format!(" || {} != {comparator}", retry.old));
}

/// A minimum or maximum that takes the stored bits as the type with the other signedness.
fn pick_as(p: &mut Printer<'_>, inst: &Inst, pointer: ValueId, value: ValueId, (pick, ty): (&str, &str)) {
    let (retry, value) = ExchangeLoop::begin(p, pointer, value);
    let picked = format!("{}({pick}({ty}({}), {ty}({value})))", p.type_name(inst.ty), retry.old);
    retry.finish(p, inst, &format!("atomicLoad({})", retry.pointer), &picked, "");
}

/// The names in a loop around `atomicCompareExchangeWeak`.
struct ExchangeLoop {
    pointer: String,
    old: String,
    attempt: String,
}

impl ExchangeLoop {
    /// Declares the pointer. Also returns the text of `operand`, which may be written more than once.
    fn begin(p: &mut Printer<'_>, target: ValueId, operand: ValueId) -> (Self, String) {
        let [pointer, old, attempt] = ["pointer", "old", "attempt"].map(|name| p.names.local(Some(name)));
        let (place, operand) = (p.place(target).0, p.named(operand));
        p.put(&format!("let {pointer} = &{place};"));
        (Self { pointer, old, attempt }, operand)
    }

    fn finish(&self, p: &mut Printer<'_>, inst: &Inst, first_guess: &str, new: &str, or_gives_up: &str) {
        let Self { pointer, old, attempt } = self;
        p.put(&format!("var {old} = {first_guess};"));
        p.braces("loop", |p| {
            p.put(&format!("let {attempt} = atomicCompareExchangeWeak({pointer}, {old}, {new});"));
            p.put(&format!("{old} = {attempt}.old_value;"));
            p.braces(&format!("if ({attempt}.exchanged{or_gives_up})"), |p| p.put("break;"));
        });
        p.declare(inst.result(), old);
    }
}
