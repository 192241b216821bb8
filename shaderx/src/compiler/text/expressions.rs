//! The operations that both targets write alike.

use super::Writer;
use super::liveness::repeats_one_operand;
use super::values::{COMPONENTS, Expr, Level};
use crate::compiler::ir::{Id, Inst, Math, Op, Qualifier, Type, float_value, sign_extend};
use crate::layout::Scalar;

pub(crate) fn operator(op: Op) -> Option<(&'static str, Level)> {
    use Op::*;
    Some(match op {
        FAdd | IAdd => ("+", Level::Sum),
        FSub | ISub => ("-", Level::Sum),
        FMul | IMul | VectorTimesScalar | MatrixTimesScalar | MatrixTimesVector | VectorTimesMatrix
        | MatrixTimesMatrix => ("*", Level::Product),
        FDiv | SDiv | UDiv => ("/", Level::Product),
        UMod | SRem => ("%", Level::Product),
        ShiftLeftLogical => ("<<", Level::Loose),
        ShiftRightLogical | ShiftRightArithmetic => (">>", Level::Loose),
        BitwiseAnd => ("&", Level::Loose),
        BitwiseOr => ("|", Level::Loose),
        BitwiseXor => ("^", Level::Loose),
        IEqual | FOrdEqual | LogicalEqual => ("==", Level::Loose),
        INotEqual | FUnordNotEqual | LogicalNotEqual => ("!=", Level::Loose),
        SLessThan | ULessThan | FOrdLessThan => ("<", Level::Less),
        SLessThanEqual | ULessThanEqual | FOrdLessThanEqual => ("<=", Level::Loose),
        SGreaterThan | UGreaterThan | FOrdGreaterThan => (">", Level::Loose),
        SGreaterThanEqual | UGreaterThanEqual | FOrdGreaterThanEqual => (">=", Level::Loose),
        _ => return None,
    })
}

/// The standard functions that have one name on both targets.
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

impl Writer<'_> {
    pub(crate) fn expression(&mut self, inst: &Inst) -> Expr {
        let hidden = self.hide_constant(inst);
        let expr = self.spell(inst);
        hidden.into_iter().for_each(|(id, earlier)| self.exprs[id as usize] = earlier);
        expr
    }

    fn spell(&mut self, inst: &Inst) -> Expr {
        use Op::*;
        let args = &inst.args[..];
        let expr = match inst.op {
            Load => return self.load(inst),
            CompositeExtract => {
                let (mut text, mut ty) = (self.operand(args[0], Level::Primary), self.module.type_of(args[0]));
                for &index in &inst.literals {
                    self.push_part(&mut text, ty, index);
                    ty = self.module.element(ty, index);
                }
                return Expr::primary(text);
            }
            CompositeConstruct if !matches!(self.module.ty(inst.ty), Type::Numeric(..)) => {
                let parts = self.list(args);
                return Expr::primary(self.dialect.aggregate(self, inst.ty, &parts));
            }
            CompositeConstruct if repeats_one_operand(self, inst) => return self.convert(inst.ty, &args[..1]),
            CompositeConstruct | ConvertFToS | ConvertFToU | ConvertSToF | ConvertUToF | SConvert | UConvert
            | FConvert => {
                return self.convert(inst.ty, args);
            }
            Bitcast
                if self.module.shape(args[0]).0.is_integer()
                    && self.module.shape(inst.id).0.is_integer()
                    && self.module.shape(args[0]).1 == self.module.shape(inst.id).1 =>
            {
                return self.convert(inst.ty, args);
            }
            VectorShuffle => return self.shuffle(inst),
            VectorExtractDynamic => {
                Expr::primary(format!("{}[{}]", self.operand(args[0], Level::Primary), self.index(args[1])))
            }
            Select => self.call("select", &[args[2], args[1], args[0]]),
            Dot => self.call("dot", args),
            Any => self.call("any", args),
            All => self.call("all", args),
            Transpose => self.call("transpose", args),
            FNegate | SNegate => self.unary("-", args[0]),
            Not => self.unary("~", args[0]),
            LogicalNot => self.unary("!", args[0]),
            op => match operator(op) {
                Some((symbol, level)) => self.binary(symbol, level, args),
                None => self.dialect.operation(self, inst),
            },
        };
        // C++ widens what is smaller than `int`.
        match self.module.ty(inst.ty) {
            Type::Numeric(scalar, 1) if scalar.is_integer() && scalar.size() < 4 => {
                Expr::primary(format!("{}({})", self.type_name(inst.ty), expr.text))
            }
            _ => expr,
        }
    }

    fn load(&mut self, inst: &Inst) -> Expr {
        let (place, qualifier) = self.place(inst.args[0]);
        self.operands.reads |= self.memory_of(inst.args[0]);
        Expr::primary(match (qualifier, self.module.ty(inst.ty)) {
            (Qualifier::Packed, Type::Numeric(_, 2..)) => format!("{}({place})", self.type_name(inst.ty)),
            (Qualifier::Broadcast, _) => format!("workgroupUniformLoad(&{place})"),
            _ => place,
        })
    }

    fn convert(&mut self, ty: Id, args: &[Id]) -> Expr {
        let name = self.type_name(ty);
        self.call(&name, args)
    }

    fn unary(&mut self, symbol: &str, operand: Id) -> Expr {
        Expr::new(format!("{symbol}{}", self.operand(operand, Level::Primary)), Level::Unary)
    }

    pub(crate) fn binary(&mut self, symbol: &str, level: Level, args: &[Id]) -> Expr {
        let is_comparison = matches!(symbol, "==" | "!=" | "<" | "<=" | ">" | ">=");
        let (left, right) = match level {
            Level::Sum => (Level::Sum, Level::Product),
            Level::Product => (Level::Product, Level::Unary),
            _ if is_comparison => (Level::Sum, Level::Sum),
            _ => (Level::Unary, Level::Unary),
        };
        Expr::new(format!("{} {symbol} {}", self.operand(args[0], left), self.operand(args[1], right)), level)
    }

    fn shuffle(&mut self, inst: &Inst) -> Expr {
        let first_len = self.module.shape(inst.args[0]).1;
        let source = |&index: &u32| match index {
            u32::MAX => (inst.args[0], COMPONENTS[0]),
            _ if index < first_len => (inst.args[0], COMPONENTS[index as usize]),
            _ => (inst.args[1], COMPONENTS[(index - first_len) as usize]),
        };
        let sources: Vec<(Id, &str)> = inst.literals.iter().map(source).collect();
        let runs: Vec<&[(Id, &str)]> = sources.chunk_by(|a, b| a.0 == b.0).collect();
        let swizzle = |run: &&[(Id, &str)]| {
            let is_repeated = runs.iter().filter(|other| other[0].0 == run[0].0).count() > 1;
            let vector = if is_repeated { self.named(run[0].0) } else { self.operand(run[0].0, Level::Primary) };
            format!("{vector}.{}", run.iter().map(|(_, letter)| *letter).collect::<String>())
        };
        let parts = runs.iter().map(swizzle).collect::<Vec<String>>().join(", ");
        Expr::primary(if runs.len() == 1 { parts } else { format!("{}({parts})", self.type_name(inst.ty)) })
    }

    /// WGSL rejects a shader if a constant operand makes an operation overflow or be undefined,
    /// even in code that never runs. Such an operand goes through a variable, for this use.
    fn hide_constant(&mut self, inst: &Inst) -> Option<(Id, Option<Expr>)> {
        if !self.context.is_wgsl() || !inst.args.iter().any(|&arg| self.is_const(arg)) {
            return None;
        }
        let risky = self.risky_operand(inst)?;
        let name = self.at_run_time(risky);
        Some((risky, self.exprs[risky as usize].replace(Expr::primary(name))))
    }

    fn risky_operand(&self, inst: &Inst) -> Option<Id> {
        use Op::*;
        let (module, args) = (self.module, &inst.args[..]);
        let numbers = |id: Id| {
            let scalar = module.shape(id).0;
            let number = |bits: u64| match scalar {
                _ if scalar.is_float() => float_value(scalar, bits),
                _ if scalar.is_signed() => sign_extend(bits, scalar) as f64,
                _ => bits as f64,
            };
            Some(module.components(id)?.into_iter().map(number).collect::<Vec<f64>>())
        };
        let unless = |id: Id, is_safe: fn(f64) -> bool| {
            (self.is_const(id) && !numbers(id).is_some_and(|all| all.into_iter().all(is_safe))).then_some(id)
        };
        let unless_pair = |a: Id, b: Id, is_safe: fn(f64, f64) -> bool| {
            let is_known_safe =
                || numbers(a).zip(numbers(b)).is_some_and(|(a, b)| a.into_iter().zip(b).all(|(a, b)| is_safe(a, b)));
            (self.is_const(a) && self.is_const(b) && !is_known_safe()).then_some(a)
        };
        // naga folds these when it creates a pipeline, and then panics on some of what it has folded.
        let computed = args.iter().copied().find(|&arg| module.is_local(arg) || module.is_specializable(arg));
        let specific = match (inst.op, inst.math()) {
            (CompositeConstruct | Select, _) if args.iter().all(|&arg| self.is_const(arg)) => return computed,
            (CompositeConstruct | CompositeExtract | VectorShuffle | VectorExtractDynamic | Select, _) => return None,
            _ if matches!(module.ty(inst.ty), Type::Numeric(Scalar::Bool, 1)) => return None,
            (SDiv | UDiv | SRem | UMod, _) => unless(args[1], |divisor| divisor != 0.0),
            (ShiftLeftLogical | ShiftRightLogical | ShiftRightArithmetic, _) => unless(args[1], |amount| amount < 32.0),
            (BitFieldInsert | BitFieldSExtract | BitFieldUExtract, _) => {
                unless_pair(args[args.len() - 2], args[args.len() - 1], |offset, count| offset + count <= 32.0)
            }
            (_, Some(Math::FClamp | Math::NClamp | Math::SClamp | Math::UClamp)) => {
                unless_pair(args[1], args[2], |low, high| low <= high)
            }
            (_, Some(Math::SmoothStep)) => unless_pair(args[0], args[1], |low, high| low < high),
            (_, Some(Math::Ldexp)) => unless(args[1], |exponent| exponent <= 16.0),
            _ => None,
        };
        specific.or((!inst.is_subgroup() && args.iter().all(|&arg| self.is_const(arg))).then(|| args[0]))
    }
}
