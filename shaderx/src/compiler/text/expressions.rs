//! The operations that the targets write alike.

use super::liveness::repeats_one_operand;
use super::values::{COMPONENTS, Expr, Precedence};
use super::{Dialect, Printer, join};
use crate::compiler::ir::{Inst, List, Math, Op, Type, TypeId, ValueId, View};

pub(crate) fn operator(op: Op) -> Option<(&'static str, Precedence)> {
    use Op::*;
    Some(match op {
        FAdd | IAdd => ("+", Precedence::Sum),
        FSub | ISub => ("-", Precedence::Sum),
        FMul | IMul | VectorTimesScalar | MatrixTimesScalar | MatrixTimesVector | VectorTimesMatrix
        | MatrixTimesMatrix => ("*", Precedence::Product),
        FDiv | SDiv | UDiv => ("/", Precedence::Product),
        UMod | SRem => ("%", Precedence::Product),
        ShiftLeftLogical => ("<<", Precedence::Loose),
        ShiftRightLogical | ShiftRightArithmetic => (">>", Precedence::Loose),
        BitwiseAnd => ("&", Precedence::Loose),
        BitwiseOr => ("|", Precedence::Loose),
        BitwiseXor => ("^", Precedence::Loose),
        IEqual | FOrdEqual | LogicalEqual => ("==", Precedence::Loose),
        INotEqual | FUnordNotEqual | LogicalNotEqual => ("!=", Precedence::Loose),
        SLessThan | ULessThan | FOrdLessThan => ("<", Precedence::Less),
        SLessThanEqual | ULessThanEqual | FOrdLessThanEqual => ("<=", Precedence::Loose),
        SGreaterThan | UGreaterThan | FOrdGreaterThan => (">", Precedence::Loose),
        SGreaterThanEqual | UGreaterThanEqual | FOrdGreaterThanEqual => (">=", Precedence::Loose),
        _ => return None,
    })
}

/// The standard functions that have one name on every target.
pub(crate) fn shared_name(function: Math) -> Option<String> {
    use Math::*;
    Some(match function {
        FAbs | SAbs => "abs".to_owned(),
        FSign | SSign => "sign".to_owned(),
        FMin | UMin | SMin | NMin => "min".to_owned(),
        FMax | UMax | SMax | NMax => "max".to_owned(),
        FClamp | UClamp | SClamp | NClamp => "clamp".to_owned(),
        FMix => "mix".to_owned(),
        Trunc | Floor | Ceil | Fract | Radians | Degrees | Sin | Cos | Tan | Asin | Acos | Atan | Sinh | Cosh
        | Tanh | Asinh | Acosh | Atanh | Atan2 | Pow | Exp | Log | Exp2 | Log2 | Sqrt | Determinant | Step
        | SmoothStep | Fma | Ldexp | Length | Distance | Cross | Normalize | Reflect | Refract => {
            format!("{function:?}").to_ascii_lowercase()
        }
        _ => return None,
    })
}

impl<D: Dialect> Printer<'_, D> {
    pub(crate) fn expression(&mut self, inst: &Inst) -> Expr {
        let Some(constant) = D::operand_to_hide(self, inst) else { return self.spell(inst) };
        // The variable stands for the constant in this one use.
        let variable = Expr::primary(self.at_run_time(constant));
        let earlier = self.exprs[constant].replace(variable);
        let expr = self.spell(inst);
        self.exprs[constant] = earlier;
        expr
    }

    fn spell(&mut self, inst: &Inst) -> Expr {
        let is_numeric = matches!(self.module.ty(inst.ty), Type::Numeric(..));
        let expr = match inst.view() {
            View::Load { pointer } => {
                let (place, qualifier) = self.place(pointer);
                self.operands.reads |= self.memory_of(pointer);
                return Expr::primary(D::load(self, place, inst.ty, qualifier));
            }
            View::Extract { composite, path } => return self.extract(composite, path),
            View::Construct { parts } if !is_numeric => {
                let parts = self.list(parts);
                return Expr::primary(D::aggregate(self, inst.ty, &parts));
            }
            View::Construct { parts } if repeats_one_operand(self.module, inst) => {
                return self.convert(inst.ty, &parts[..1]);
            }
            View::Construct { parts } => return self.convert(inst.ty, parts),
            View::Shuffle { first, second, components } => return self.shuffle(inst.ty, [first, second], components),
            View::ExtractDynamic { vector, index } => {
                Expr::primary(format!("{}[{}]", self.operand(vector, Precedence::Primary), self.index(index)))
            }
            View::Select { condition, accept, reject } => self.call("select", &[reject, accept, condition]),
            _ if self.is_conversion(inst) => return self.convert(inst.ty, &inst.args),
            _ => self.operation(inst),
        };
        // C++ widens what is smaller than `int`.
        match self.module.ty(inst.ty) {
            Type::Numeric(scalar, 1) if scalar.is_integer() && scalar.size() < 4 => {
                Expr::primary(format!("{}({})", self.type_name(inst.ty), expr.text))
            }
            _ => expr,
        }
    }

    fn operation(&mut self, inst: &Inst) -> Expr {
        if let Some((symbol, precedence)) = operator(inst.op) {
            return self.binary(symbol, precedence, inst);
        }
        match inst.op {
            Op::Dot => self.call("dot", &inst.args),
            Op::Any => self.call("any", &inst.args),
            Op::All => self.call("all", &inst.args),
            Op::Transpose => self.call("transpose", &inst.args),
            Op::FNegate | Op::SNegate => self.unary("-", inst),
            Op::Not => self.unary("~", inst),
            Op::LogicalNot => self.unary("!", inst),
            _ => D::operation(self, inst),
        }
    }

    /// Whether the result type's constructor does it. Between integers of one width that keeps the bits.
    fn is_conversion(&self, inst: &Inst) -> bool {
        use Op::*;
        if !matches!(inst.op, Bitcast) {
            return matches!(
                inst.op,
                ConvertFToS | ConvertFToU | ConvertSToF | ConvertUToF | SConvert | UConvert | FConvert
            );
        }
        let [value] = inst.operands();
        let ((from, from_len), (to, to_len)) = (self.module.shape(value), self.module.numeric(inst.ty));
        from.is_integer() && to.is_integer() && from_len == to_len
    }

    fn extract(&mut self, composite: ValueId, path: &[u32]) -> Expr {
        let (mut text, mut ty) = (self.operand(composite, Precedence::Primary), self.module.type_of(composite));
        for &index in path {
            self.push_part(&mut text, ty, index);
            ty = self.module.element(ty, index);
        }
        Expr::primary(text)
    }

    pub(super) fn convert(&mut self, ty: TypeId, args: &[ValueId]) -> Expr {
        let name = self.type_name(ty);
        self.call(&name, args)
    }

    fn unary(&mut self, symbol: &str, inst: &Inst) -> Expr {
        let [operand] = inst.operands();
        let mut text = join(&[symbol]);
        self.push_operand(&mut text, operand, Precedence::Primary);
        Expr::new(text, Precedence::Unary)
    }

    pub(crate) fn binary(&mut self, symbol: &str, precedence: Precedence, inst: &Inst) -> Expr {
        let [x, y] = inst.operands();
        let is_comparison = matches!(symbol, "==" | "!=" | "<" | "<=" | ">" | ">=");
        let (left, right) = match precedence {
            Precedence::Sum => (Precedence::Sum, Precedence::Product),
            Precedence::Product => (Precedence::Product, Precedence::Unary),
            _ if is_comparison => (Precedence::Sum, Precedence::Sum),
            _ => (Precedence::Unary, Precedence::Unary),
        };
        let mut text = self.operand(x, left);
        text.push(' ');
        text.push_str(symbol);
        text.push(' ');
        self.push_operand(&mut text, y, right);
        Expr::new(text, precedence)
    }

    fn shuffle(&mut self, ty: TypeId, [first, second]: [ValueId; 2], components: &[u32]) -> Expr {
        let first_len = self.module.shape(first).1;
        let source = |&index: &u32| match index {
            u32::MAX => (first, 0),
            _ if index < first_len => (first, index),
            _ => (second, index - first_len),
        };
        let sources: List<(ValueId, u32)> = components.iter().map(source).collect();
        // Each run of components from one vector is a swizzle.
        let runs = || sources.chunk_by(|a, b| a.0 == b.0);
        let mut text = String::new();
        for run in runs() {
            let vector = run[0].0;
            if !text.is_empty() {
                text.push_str(", ");
            }
            if run.len() < sources.len() && runs().filter(|other| other[0].0 == vector).count() > 1 {
                text.push_str(&self.named(vector));
            } else {
                self.push_operand(&mut text, vector, Precedence::Primary);
            }
            text.push('.');
            for &(_, index) in run {
                text.push_str(COMPONENTS[index as usize]);
            }
            if run.len() == sources.len() {
                return Expr::primary(text);
            }
        }
        Expr::primary(join(&[&self.type_name(ty), "(", &text, ")"]))
    }
}
