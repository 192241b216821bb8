//! The value of a constant when every specialization constant has its default.

use rustc_hash::FxHashMap;

use super::{Constant, Inst, Module, Op, Type, ValueId, View, sign_extend, truncate};
use crate::compiler::lists::CollectVec;

type Known = FxHashMap<ValueId, Option<Vec<u64>>>;

impl Module {
    /// The default of an integer or boolean scalar, if it is defined.
    pub fn default_value(&self, id: ValueId) -> Option<u64> {
        let mut known = Known::default();
        if matches!(self.as_constant(id)?, Constant::Derived(_)) {
            // In order, so that a long chain of constants costs no stack.
            for &earlier in self.spec_constants.iter().take_while(|&&earlier| earlier != id) {
                known.insert(earlier, self.evaluate(earlier, &known));
            }
        }
        self.evaluate(id, &known)?.first().copied()
    }

    /// The default of a constant that sizes an array or a workgroup, if it is positive.
    pub fn default_length(&self, id: ValueId) -> Option<u32> {
        let Type::Numeric(scalar, 1) = self.kind(id) else { return None };
        let value = sign_extend(self.default_value(id)?, scalar);
        u32::try_from(value).ok().filter(|&len| len > 0 && scalar.is_integer())
    }

    /// Whether a length is short arithmetic, which the printers can spell at module scope.
    pub fn is_short_arithmetic(&self, len: ValueId) -> bool {
        self.is_arithmetic_within(len, 8)
    }

    fn is_arithmetic_within(&self, len: ValueId, depth: u32) -> bool {
        let Some(Constant::Derived(inst)) = self.as_constant(len) else { return self.shape(len).0.size() == 4 };
        let is_arithmetic = matches!(inst.op, Op::IAdd | Op::ISub | Op::IMul | Op::UDiv | Op::SDiv);
        match self.resolved_part(len) {
            _ if depth == 0 => false,
            Some(part) => self.is_arithmetic_within(part, depth - 1),
            None => is_arithmetic && inst.args.iter().all(|&arg| self.is_arithmetic_within(arg, depth - 1)),
        }
    }

    /// The constant that a derived one picks out of a composite, as `gl_WorkGroupSize.x` does.
    pub fn resolved_part(&self, id: ValueId) -> Option<ValueId> {
        let Constant::Derived(pick) = self.as_constant(id)? else { return None };
        let View::Extract { composite, path: &[index] } = pick.view() else { return None };
        let Constant::Derived(whole) = self.as_constant(composite)? else { return None };
        let View::Construct { parts } = whole.view() else { return None };
        if self.part_count(whole.ty) == Some(parts.len() as u32) { Some(parts[index as usize]) } else { None }
    }

    /// A derived constant as a plain one, if nothing that it is made from can be specialized.
    pub fn fold(&mut self, id: ValueId) -> Option<Constant> {
        if let Some(part) = self.resolved_part(id).filter(|&part| !self.is_specializable(part)) {
            return self.as_constant(part).cloned();
        }
        let Constant::Derived(inst) = self.as_constant(id)? else { return None };
        if inst.args.iter().any(|&arg| self.is_specializable(arg)) {
            return None;
        }
        if inst.op == Op::CompositeConstruct && self.part_count(inst.ty) == Some(inst.args.len() as u32) {
            return Some(Constant::Composite(inst.args[..].into()));
        }
        let Type::Numeric(scalar, len) = self.kind(id) else { return None };
        let (components, ty) = (self.evaluate(id, &Known::default())?, self.scalar(scalar));
        Some(match len {
            1 => Constant::Scalar(components[0]),
            _ => Constant::Composite(components.into_iter().map(|bits| self.splat(ty, bits)).collect()),
        })
    }

    /// The components of a scalar, vector or array of scalars.
    fn evaluate(&self, id: ValueId, known: &Known) -> Option<Vec<u64>> {
        let inst = match self.as_constant(id)? {
            Constant::Override { default, .. } => return Some(vec![*default]),
            Constant::IsSet(_) => return Some(vec![0]),
            Constant::Derived(inst) => inst,
            _ => return self.components(id),
        };
        let operand = |&arg: &ValueId| known.get(&arg).cloned().unwrap_or_else(|| self.components(arg));
        let operands: Vec<Vec<u64>> = inst.args.iter().map(operand).collect::<Option<_>>()?;
        let is_flat = |&arg: &ValueId| matches!(self.kind(arg), Type::Numeric(..));
        match inst.op {
            Op::CompositeConstruct if inst.args.iter().all(is_flat) => Some(operands.concat()),
            Op::CompositeExtract | Op::VectorShuffle if inst.args.iter().all(is_flat) => {
                let all = operands.concat();
                inst.literals.iter().map(|&index| all.get(index as usize).copied()).collect()
            }
            _ if is_flat(&id) && inst.args.iter().all(is_flat) => (0..self.shape(id).1 as usize)
                .map(|lane| {
                    let lanes = operands.iter().map(|operand| operand[lane.min(operand.len() - 1)]).collect_vec();
                    Some(truncate(self.apply(inst, &lanes)?, self.shape(id).0))
                })
                .collect(),
            _ => None,
        }
    }

    fn apply(&self, inst: &Inst, operands: &[u64]) -> Option<u64> {
        let (a, b) = (operands[0], operands.get(1).copied().unwrap_or(0));
        let [first] = inst.operands();
        let scalar = self.shape(first).0;
        let (signed_a, signed_b) = (sign_extend(a, scalar), sign_extend(b, scalar));
        Some(match inst.op {
            Op::UConvert | Op::Bitcast => a,
            Op::SConvert => signed_a.cast_unsigned(),
            Op::SNegate => a.wrapping_neg(),
            Op::Not => !a,
            Op::IAdd => a.wrapping_add(b),
            Op::ISub => a.wrapping_sub(b),
            Op::IMul => a.wrapping_mul(b),
            Op::UDiv => a.checked_div(b)?,
            Op::UMod => a.checked_rem(b)?,
            Op::SDiv => signed_a.checked_div(signed_b)?.cast_unsigned(),
            Op::SRem => signed_a.checked_rem(signed_b)?.cast_unsigned(),
            Op::SMod => signed_a.checked_rem(signed_b)?.checked_add(signed_b)?.checked_rem(signed_b)?.cast_unsigned(),
            Op::ShiftLeftLogical => a.checked_shl(b.try_into().ok()?)?,
            Op::ShiftRightLogical => a.checked_shr(b.try_into().ok()?)?,
            Op::ShiftRightArithmetic => signed_a.checked_shr(b.try_into().ok()?)?.cast_unsigned(),
            Op::BitwiseAnd | Op::LogicalAnd => a & b,
            Op::BitwiseOr | Op::LogicalOr => a | b,
            Op::BitwiseXor | Op::LogicalNotEqual => a ^ b,
            Op::LogicalNot => (a == 0).into(),
            Op::IEqual | Op::LogicalEqual => (a == b).into(),
            Op::INotEqual => (a != b).into(),
            Op::ULessThan => (a < b).into(),
            Op::ULessThanEqual => (a <= b).into(),
            Op::UGreaterThan => (a > b).into(),
            Op::UGreaterThanEqual => (a >= b).into(),
            Op::SLessThan => (signed_a < signed_b).into(),
            Op::SLessThanEqual => (signed_a <= signed_b).into(),
            Op::SGreaterThan => (signed_a > signed_b).into(),
            Op::SGreaterThanEqual => (signed_a >= signed_b).into(),
            Op::Select => operands[if a == 0 { 2 } else { 1 }],
            _ => return None,
        })
    }
}
