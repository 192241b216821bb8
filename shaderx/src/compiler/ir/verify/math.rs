//! The functions of GLSL.std.450 that shaderx translates, and the operand types of each.

use super::Verdict;
use crate::compiler::ir::{Inst, Math, Module, StorageClass, Type, ValueId};
use crate::layout::Scalar;

impl Module {
    pub(super) fn check_math(&self, inst: &Inst) -> Verdict {
        use Math::*;
        use Type::Numeric;
        let (Some(function), Some(&first)) = (inst.math(), inst.args.first()) else { return Verdict::Unfit };
        let (result, operand, args) = (self.ty(inst.ty), self.kind(first), &inst.args[..]);
        let (scalar, len) = if let Numeric(scalar, len) = operand { (scalar, len) } else { (Scalar::Bool, 0) };
        let alike = |args: &[ValueId], count: usize| {
            scalar.is_float() && args.len() == count && args.iter().all(|&arg| self.kind(arg) == operand)
        };
        let floats = |count: usize| alike(args, count) && result == operand;
        let is_integer = |ty: Type| matches!(ty, Numeric(own, own_len) if own.is_integer() && own_len == len);
        let is_peer = |ty: Type| is_integer(ty) && matches!(ty, Numeric(own, _) if own.size() == scalar.size());
        let integers =
            |count: usize| args.len() == count && is_peer(result) && args.iter().all(|&arg| is_peer(self.kind(arg)));
        let is_word = |ty: Type| matches!(ty, Numeric(Scalar::U32 | Scalar::I32, 1));
        let second_result = match (function, args, self.members(inst.ty)) {
            (ModfStruct | FrexpStruct, [_], [same, other]) if same.ty == self.type_of(first) => self.ty(other.ty),
            (Modf | Frexp, &[_, pointer], _) if result == operand && self.is_writable(pointer) => {
                self.ty(self.pointee(pointer))
            }
            _ => Type::Void,
        };
        let is_square =
            |matrix: Type| matches!(matrix, Type::Matrix { columns, rows, .. } if columns == rows && args.len() == 1);
        Verdict::from(match function {
            Round | RoundEven | Trunc | FAbs | FSign | Floor | Ceil | Fract | Radians | Degrees | Sin | Cos | Tan
            | Asin | Acos | Atan | Sinh | Cosh | Tanh | Asinh | Acosh | Atanh | Exp | Log | Exp2 | Log2 | Sqrt
            | InverseSqrt | Normalize => floats(1),
            Atan2 | Pow | FMin | FMax | NMin | NMax | Step | Reflect => floats(2),
            FClamp | NClamp | FMix | SmoothStep | Fma | FaceForward => floats(3),
            Cross => floats(2) && len == 3,
            Refract => match *args {
                [incident, normal, ratio] => {
                    alike(&[incident, normal], 2) && result == operand && self.has_shape(ratio, 1, Scalar::is_float)
                }
                _ => false,
            },
            Length => alike(args, 1) && result == Numeric(scalar, 1),
            Distance => alike(args, 2) && result == Numeric(scalar, 1),
            SAbs | SSign | FindILsb | FindSMsb | FindUMsb => integers(1),
            UMin | SMin | UMax | SMax => integers(2),
            UClamp | SClamp => integers(3),
            Ldexp => {
                scalar.is_float()
                    && result == operand
                    && matches!(*args, [_, exponent] if is_integer(self.kind(exponent)))
            }
            Modf | ModfStruct => scalar.is_float() && second_result == operand,
            Frexp | FrexpStruct => scalar.is_float() && is_integer(second_result),
            MatrixInverse => is_square(operand) && result == operand,
            Determinant => {
                is_square(operand) && matches!(operand, Type::Matrix { scalar, .. } if result == Numeric(scalar, 1))
            }
            PackSnorm4x8 | PackUnorm4x8 => args.len() == 1 && operand == Numeric(Scalar::F32, 4) && is_word(result),
            PackSnorm2x16 | PackUnorm2x16 | PackHalf2x16 => {
                args.len() == 1 && operand == Numeric(Scalar::F32, 2) && is_word(result)
            }
            UnpackSnorm4x8 | UnpackUnorm4x8 => args.len() == 1 && is_word(operand) && result == Numeric(Scalar::F32, 4),
            UnpackSnorm2x16 | UnpackUnorm2x16 | UnpackHalf2x16 => {
                args.len() == 1 && is_word(operand) && result == Numeric(Scalar::F32, 2)
            }
            InterpolateAtCentroid | InterpolateAtSample | InterpolateAtOffset => {
                let is_point = match (function, &args[1..]) {
                    (InterpolateAtSample, &[sample]) => self.is_index(sample),
                    (InterpolateAtOffset, &[offset]) => self.has_shape(offset, 2, Scalar::is_float),
                    (_, rest) => function == InterpolateAtCentroid && rest.is_empty(),
                };
                let is_float = matches!(result, Numeric(own, _) if own.is_float());
                is_point && is_float && operand == Type::Pointer(StorageClass::Input, inst.ty)
            }
            _ => return Verdict::Unknown,
        })
    }
}
