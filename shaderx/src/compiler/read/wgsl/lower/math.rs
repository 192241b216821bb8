//! The built-in functions of numbers.

use naga::MathFunction;

use super::Lowerer;
use super::operators::by_kind;
use crate::compiler::ir::{Math, Op, Type, TypeId, ValueId};
use crate::layout::Scalar;

/// The operand of a dot product which says that each word holds four bytes.
const FOUR_BYTES: u32 = rspirv::spirv::PackedVectorFormat::PackedVectorFormat4x8Bit as u32;

impl Lowerer<'_> {
    /// `ty` is the type of the result.
    pub(super) fn math(&mut self, function: MathFunction, operands: &[ValueId], ty: TypeId) -> ValueId {
        use MathFunction::*;
        let first = operands[0];
        let (Type::Numeric(scalar, _) | Type::Matrix { scalar, .. }) = self.b.kind(first) else {
            unreachable!("{function:?} takes numbers")
        };
        let standard = match function {
            Abs if scalar.is_integer() && !scalar.is_signed() => return first,
            Abs => by_kind(scalar, Math::FAbs, Math::SAbs, Math::SAbs),
            Sign => by_kind(scalar, Math::FSign, Math::SSign, Math::SSign),
            Min => by_kind(scalar, Math::FMin, Math::SMin, Math::UMin),
            Max => by_kind(scalar, Math::FMax, Math::SMax, Math::UMax),
            Clamp => by_kind(scalar, Math::FClamp, Math::SClamp, Math::UClamp),
            Saturate => {
                let (zero, one) = (self.b.zero(ty), self.b.float(ty, 1.0));
                return self.b.math(Math::FClamp, &[first, zero, one]);
            }
            Cos => Math::Cos,
            Cosh => Math::Cosh,
            Sin => Math::Sin,
            Sinh => Math::Sinh,
            Tan => Math::Tan,
            Tanh => Math::Tanh,
            Acos => Math::Acos,
            Asin => Math::Asin,
            Atan => Math::Atan,
            Atan2 => Math::Atan2,
            Asinh => Math::Asinh,
            Acosh => Math::Acosh,
            Atanh => Math::Atanh,
            Radians => Math::Radians,
            Degrees => Math::Degrees,
            Ceil => Math::Ceil,
            Floor => Math::Floor,
            Round => Math::RoundEven,
            Fract => Math::Fract,
            Trunc => Math::Trunc,
            Modf => Math::ModfStruct,
            Frexp => Math::FrexpStruct,
            Ldexp => Math::Ldexp,
            Exp => Math::Exp,
            Exp2 => Math::Exp2,
            Log => Math::Log,
            Log2 => Math::Log2,
            Pow => Math::Pow,
            Dot => return self.b.op(by_kind(scalar, Op::Dot, Op::SDot, Op::UDot), ty, operands),
            Dot4I8Packed => return self.b.emit(Op::SDot, ty, operands, &[FOUR_BYTES]),
            Dot4U8Packed => return self.b.emit(Op::UDot, ty, operands, &[FOUR_BYTES]),
            Outer => return self.b.op(Op::OuterProduct, ty, operands),
            Cross => Math::Cross,
            Distance => Math::Distance,
            Length => Math::Length,
            Normalize => Math::Normalize,
            FaceForward => Math::FaceForward,
            Reflect => Math::Reflect,
            Refract => Math::Refract,
            Fma => Math::Fma,
            Mix => {
                let weight = self.with_length(operands[2], self.b.numeric(ty).1);
                return self.b.math(Math::FMix, &[first, operands[1], weight]);
            }
            Step => Math::Step,
            SmoothStep => Math::SmoothStep,
            Sqrt => Math::Sqrt,
            InverseSqrt => Math::InverseSqrt,
            Inverse => Math::MatrixInverse,
            Transpose => return self.b.op(Op::Transpose, ty, operands),
            Determinant => Math::Determinant,
            QuantizeToF16 => return self.b.op(Op::QuantizeToF16, ty, operands),
            CountTrailingZeros => {
                // With no bit set the position is -1, which is the largest unsigned number.
                let (position, width) = (self.b.math(Math::FindILsb, operands), self.width(ty, 0));
                return self.b.math(Math::UMin, &[position, width]);
            }
            CountLeadingZeros => {
                let (position, top) = (self.b.math(Math::FindUMsb, operands), self.width(ty, 1));
                return self.b.binary(Op::ISub, top, position);
            }
            CountOneBits => return self.b.op(Op::BitCount, ty, operands),
            ReverseBits => return self.b.op(Op::BitReverse, ty, operands),
            ExtractBits if scalar.is_signed() => return self.b.op(Op::BitFieldSExtract, ty, operands),
            ExtractBits => return self.b.op(Op::BitFieldUExtract, ty, operands),
            InsertBits => return self.b.op(Op::BitFieldInsert, ty, operands),
            FirstTrailingBit => Math::FindILsb,
            FirstLeadingBit if scalar.is_signed() => Math::FindSMsb,
            FirstLeadingBit => Math::FindUMsb,
            Pack4x8snorm => Math::PackSnorm4x8,
            Pack4x8unorm => Math::PackUnorm4x8,
            Pack2x16snorm => Math::PackSnorm2x16,
            Pack2x16unorm => Math::PackUnorm2x16,
            Pack2x16float => Math::PackHalf2x16,
            Pack4xI8 | Pack4xU8 => return self.pack_bytes(first),
            Pack4xI8Clamp => {
                let [low, high] = [-128_i64, 127].map(|limit| self.splat_like(first, limit.cast_unsigned()));
                let clamped = self.b.math(Math::SClamp, &[first, low, high]);
                return self.pack_bytes(clamped);
            }
            Pack4xU8Clamp => {
                let high = self.splat_like(first, 255);
                let clamped = self.b.math(Math::UMin, &[first, high]);
                return self.pack_bytes(clamped);
            }
            Unpack4x8snorm => Math::UnpackSnorm4x8,
            Unpack4x8unorm => Math::UnpackUnorm4x8,
            Unpack2x16snorm => Math::UnpackSnorm2x16,
            Unpack2x16unorm => Math::UnpackUnorm2x16,
            Unpack2x16float => Math::UnpackHalf2x16,
            Unpack4xI8 => return self.unpack_bytes(first, Scalar::I32),
            Unpack4xU8 => return self.unpack_bytes(first, Scalar::U32),
        };
        self.b.emit(Op::ExtInst, ty, operands, &[standard as u32])
    }

    fn splat_like(&mut self, value: ValueId, bits: u64) -> ValueId {
        let ty = self.b.type_of(value);
        self.b.splat(ty, bits)
    }

    /// How many bits a component of `ty` has, less `less`, as that type.
    fn width(&mut self, ty: TypeId, less: u32) -> ValueId {
        let bits = 8 * self.b.numeric(ty).0.size();
        self.b.splat(ty, (bits - less).into())
    }

    fn shift_amounts(&mut self, amounts: [u32; 4]) -> ValueId {
        let amounts = amounts.map(|amount| self.b.uint(amount));
        self.b.concatenate(&amounts)
    }

    /// One word from the low byte of each of four components.
    fn pack_bytes(&mut self, vector: ValueId) -> ValueId {
        let vector = self.b.bitcast(vector, Scalar::U32);
        let bytes = self.b.binary_with(Op::BitwiseAnd, vector, 0xff);
        let amounts = self.shift_amounts([0, 8, 16, 24]);
        let placed = self.b.binary(Op::ShiftLeftLogical, bytes, amounts);
        let mut word = self.b.extract(placed, 0);
        for index in 1..4 {
            let byte = self.b.extract(placed, index);
            word = self.b.binary(Op::BitwiseOr, word, byte);
        }
        word
    }

    /// Moves each byte to the top of its component and back down, which extends its sign if `scalar` has one.
    fn unpack_bytes(&mut self, word: ValueId, scalar: Scalar) -> ValueId {
        let (words, amounts) = (self.b.broadcast(word, 4), self.shift_amounts([24, 16, 8, 0]));
        let raised = self.b.binary(Op::ShiftLeftLogical, words, amounts);
        let raised = self.b.bitcast(raised, scalar);
        let shift = if scalar.is_signed() { Op::ShiftRightArithmetic } else { Op::ShiftRightLogical };
        self.b.binary_with(shift, raised, 24)
    }
}
