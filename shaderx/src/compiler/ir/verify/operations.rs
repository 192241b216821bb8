//! The opcodes that shaderx translates, and the operand types of each.

use super::Verdict;
use crate::compiler::ir::{GroupOperation, Id, ImageOp, Inst, Length, Module, NONE, Op, StorageClass, Type};
use crate::layout::Scalar;

/// The name of the feature behind an opcode that is not on the list, and the way out.
pub(super) fn describe_unknown(inst: &Inst) -> (String, &'static str) {
    let name = inst.math().map_or_else(|| format!("Op{:?}", inst.op), |function| format!("{function:?}"));
    let (feature, help) = match &name {
        name if name.contains("InterpolateAt") => {
            ("interpolation at a chosen point", "declare the input `centroid` or `sample`")
        }
        name if name.contains("GetRayFlags") => ("asking a ray query for its flags", "keep them in a variable"),
        name if name.contains("ShaderBindingTable") => {
            ("an instance's shader binding table offset", "use the instance's custom index")
        }
        name if name.contains("Ptr") => ("pointer arithmetic", "index an array"),
        name if name.contains("Double") => ("a 64-bit float", "use `float`"),
        _ => return (format!("the instruction {name}"), "do without the extension that has it"),
    };
    (feature.to_owned(), help)
}

impl Module {
    /// Whether an instruction can be the definition of a constant.
    pub(crate) fn is_constant_operation(&self, inst: &Inst) -> bool {
        let opcode = inst.op as u32;
        ((Op::VectorShuffle as u32..=Op::CompositeInsert as u32).contains(&opcode)
            || (Op::ConvertFToU as u32..=Op::Not as u32).contains(&opcode))
            && !matches!(inst.op, Op::ConvertUToPtr | Op::ConvertPtrToU)
            && self.check_operation(inst) == Verdict::Fit
    }

    pub fn is_index(&self, value: Id) -> bool {
        matches!(self.kind(value), Type::Numeric(scalar, 1) if scalar.is_integer())
    }

    /// Whether a value is a scalar or vector of `len` components that `test` accepts.
    pub(super) fn has_shape(&self, value: Id, len: u32, test: fn(Scalar) -> bool) -> bool {
        matches!(self.kind(value), Type::Numeric(scalar, own) if own == len && test(scalar))
    }

    pub(super) fn check_operation(&self, inst: &Inst) -> Verdict {
        use Op::*;
        match inst.op {
            Load | Store | CopyMemory | AccessChain | ArrayLength | CopyObject | CopyLogical => {
                self.fits_memory(inst).into()
            }
            CompositeConstruct | CompositeExtract | CompositeInsert | Select => self.fits_composite(inst).into(),
            ExtInst => self.check_math(inst),
            MatrixTimesScalar | VectorTimesMatrix | MatrixTimesVector | MatrixTimesMatrix | OuterProduct
            | Transpose => self.fits_matrix(inst).into(),
            IAddCarry | ISubBorrow | UMulExtended | SMulExtended => {
                let is_like =
                    |member: &crate::compiler::ir::Member| inst.args.iter().all(|&arg| self.type_of(arg) == member.ty);
                let is_integer = matches!(self.kind(inst.args[0]), Type::Numeric(scalar, _) if scalar.is_integer());
                (is_integer && self.members(inst.ty).len() == 2 && self.members(inst.ty).iter().all(is_like)).into()
            }
            ControlBarrier | MemoryBarrier => inst.args.iter().all(|&arg| self.bits(arg).is_some()).into(),
            DemoteToHelperInvocation | BeginInvocationInterlockEXT | EndInvocationInterlockEXT => Verdict::Fit,
            ConvertUToPtr => self.fits_address(inst.args[0], inst.id).into(),
            ConvertPtrToU => self.fits_address(inst.id, inst.args[0]).into(),
            SampledImage | Image | ImageTexelPointer | ImageQuerySize | ImageQuerySizeLod | ImageQueryLod
            | ImageQueryLevels | ImageQuerySamples => self.fits_image_query(inst).unwrap_or(false).into(),
            _ if ImageOp::applies_to(inst.op) => self.fits_image_op(inst).unwrap_or(false).into(),
            _ if inst.is_atomic() => self.fits_atomic(inst).into(),
            _ if inst.is_subgroup() => self.fits_subgroup(inst).into(),
            _ if inst.is_ray_query() => self.check_ray_query(inst),
            _ => self.check_numeric(inst),
        }
    }

    fn fits_address(&self, address: Id, pointer: Id) -> bool {
        self.kind(address) == Type::Numeric(Scalar::U64, 1)
            && self.class_of(pointer) == Some(StorageClass::PhysicalStorageBuffer)
    }

    /// Operations on scalars and vectors.
    fn check_numeric(&self, inst: &Inst) -> Verdict {
        use Op::*;
        let numeric = |ty: Type| if let Type::Numeric(scalar, len) = ty { (scalar, len) } else { (Scalar::Bool, 0) };
        let (scalar, len) = numeric(self.ty(inst.ty));
        let args = &inst.args[..];
        let (first, first_len) = numeric(args.first().map_or(Type::Void, |&arg| self.kind(arg)));
        let all_are = |args: &[Id], ty: Id| args.iter().all(|&arg| self.type_of(arg) == ty);
        let integers = |args: &[Id], size: u32| {
            args.iter().all(|&arg| self.has_shape(arg, len, Scalar::is_integer) && self.shape(arg).0.size() == size)
        };
        let is_bool = scalar == Scalar::Bool;
        let opcode = inst.op as u32;
        let fits = match inst.op {
            FNegate | FAdd | FSub | FMul | FDiv | FRem | FMod | QuantizeToF16 => {
                scalar.is_float() && all_are(args, inst.ty)
            }
            _ if inst.takes_derivatives() => scalar.is_float() && all_are(args, inst.ty),
            SNegate | IAdd | ISub | IMul | UDiv | SDiv | UMod | SRem | SMod | BitwiseOr | BitwiseXor | BitwiseAnd
            | Not | BitReverse => scalar.is_integer() && integers(args, scalar.size()),
            ShiftRightLogical | ShiftRightArithmetic | ShiftLeftLogical => {
                scalar.is_integer()
                    && integers(&args[..1], scalar.size())
                    && self.has_shape(args[1], len, Scalar::is_integer)
            }
            BitFieldInsert | BitFieldSExtract | BitFieldUExtract => {
                let (values, range) = args.split_at(args.len() - 2);
                scalar.is_integer() && all_are(values, inst.ty) && range.iter().all(|&arg| self.is_index(arg))
            }
            BitCount | UConvert | SConvert => scalar.is_integer() && first.is_integer() && first_len == len,
            ConvertFToU | ConvertFToS => scalar.is_integer() && first.is_float() && first_len == len,
            ConvertSToF | ConvertUToF => scalar.is_float() && first.is_integer() && first_len == len,
            FConvert => scalar.is_float() && first.is_float() && first_len == len,
            Bitcast => !is_bool && first != Scalar::Bool && scalar.size() * len == first.size() * first_len,
            VectorTimesScalar => {
                scalar.is_float() && all_are(&args[..1], inst.ty) && self.kind(args[1]) == Type::Numeric(scalar, 1)
            }
            Dot => {
                scalar.is_float()
                    && (first, len) == (scalar, 1)
                    && first_len > 1
                    && all_are(args, self.type_of(args[0]))
            }
            SDot | UDot | SUDot => {
                let is_packed = first_len == 1 && first.size() == 4;
                let is_alike = |&arg: &Id| self.has_shape(arg, first_len, Scalar::is_integer);
                scalar.is_integer() && len == 1 && (first_len > 1 || is_packed) && args.iter().all(is_alike)
            }
            ImageSparseTexelsResident => is_bool && len == 1,
            Any | All => is_bool && (first, len) == (scalar, 1) && first_len > 1,
            IsNan | IsInf => is_bool && first.is_float() && first_len == len,
            LogicalEqual | LogicalNotEqual | LogicalOr | LogicalAnd | LogicalNot => is_bool && all_are(args, inst.ty),
            IsHelperInvocationEXT => is_bool && len == 1,
            _ if (IEqual as u32..=SLessThanEqual as u32).contains(&opcode) => is_bool && integers(args, first.size()),
            _ if (FOrdEqual as u32..=FUnordGreaterThanEqual as u32).contains(&opcode) => {
                is_bool && first.is_float() && first_len == len && all_are(args, self.type_of(args[0]))
            }
            VectorExtractDynamic => (first, len) == (scalar, 1) && first_len > 1 && self.is_index(args[1]),
            VectorInsertDynamic => {
                len > 1
                    && all_are(&args[..1], inst.ty)
                    && self.kind(args[1]) == Type::Numeric(scalar, 1)
                    && self.is_index(args[2])
            }
            VectorShuffle => {
                let (second, second_len) = numeric(self.kind(args[1]));
                (first, second) == (scalar, scalar)
                    && len.min(first_len).min(second_len) > 1
                    && inst.literals.len() == len as usize
                    && inst.literals.iter().all(|&index| index < first_len + second_len || index == u32::MAX)
            }
            _ => return Verdict::Unknown,
        };
        (fits && len > 0).into()
    }

    pub(super) fn is_writable(&self, pointer: Id) -> bool {
        use StorageClass::*;
        matches!(
            self.class_of(pointer),
            Some(Function | Private | Workgroup | Output | StorageBuffer | PhysicalStorageBuffer)
        )
    }

    fn fits_memory(&self, inst: &Inst) -> bool {
        let args = &inst.args;
        let pointee = self.pointee(args[0]);
        match inst.op {
            Op::Load | Op::Store | Op::CopyMemory if matches!(self.ty(self.innermost(pointee)), Type::RayQuery) => {
                false
            }
            Op::Load => pointee == inst.ty && !self.is_unsized(pointee),
            Op::Store => pointee == self.type_of(args[1]) && self.is_writable(args[0]),
            Op::CopyMemory => {
                pointee == self.pointee(args[1]) && self.is_writable(args[0]) && !self.is_unsized(pointee)
            }
            Op::CopyObject => inst.ty == self.type_of(args[0]),
            Op::CopyLogical => self.match_logically(inst.ty, self.type_of(args[0])),
            Op::ArrayLength => {
                let member = self.members(pointee).get(inst.literals[0] as usize).map_or(NONE, |member| member.ty);
                matches!(self.ty(member), Type::Array { len: Length::Runtime, .. })
                    && self.class_of(args[0]) == Some(StorageClass::StorageBuffer)
                    && matches!(self.ty(inst.ty), Type::Numeric(Scalar::U32 | Scalar::I32, 1))
            }
            _ => {
                let part = args[1..]
                    .iter()
                    .fold(pointee, |ty, &index| if self.is_index(index) { self.indexed(ty, index) } else { NONE });
                self.class_of(args[0]).is_some_and(|class| self.ty(inst.ty) == Type::Pointer(class, part))
            }
        }
    }

    /// Whether two types differ in names and layout at most.
    pub(crate) fn match_logically(&self, a: Id, b: Id) -> bool {
        a == b
            || match (self.ty(a), self.ty(b)) {
                (Type::Array { element: x, .. }, Type::Array { element: y, .. }) => {
                    self.part_count(a) == self.part_count(b) && self.match_logically(x, y)
                }
                (Type::Struct(_), Type::Struct(_)) => {
                    let (a, b) = (self.members(a), self.members(b));
                    a.len() == b.len() && a.iter().zip(b).all(|(x, y)| self.match_logically(x.ty, y.ty))
                }
                _ => false,
            }
    }

    fn fits_composite(&self, inst: &Inst) -> bool {
        let args = &inst.args;
        let part_of = |composite: Id| {
            let step = |ty, &index: &u32| {
                if index < self.part_count(ty).unwrap_or(0) { self.element(ty, index) } else { NONE }
            };
            inst.literals.iter().fold(self.type_of(composite), step)
        };
        match (inst.op, self.ty(inst.ty)) {
            (Op::CompositeExtract, _) => part_of(args[0]) == inst.ty,
            (Op::CompositeInsert, _) => self.type_of(args[1]) == inst.ty && part_of(args[1]) == self.type_of(args[0]),
            (Op::Select, result) => {
                let is_mask = |len| self.kind(args[0]) == Type::Numeric(Scalar::Bool, len);
                args[1..].iter().all(|&arg| self.type_of(arg) == inst.ty)
                    && (is_mask(1) || matches!(result, Type::Numeric(_, len) if is_mask(len)))
            }
            (_, Type::Numeric(scalar, len @ 2..)) => {
                let lens = args.iter().map(|&arg| match self.kind(arg) {
                    Type::Numeric(own, len) if own == scalar => Some(len),
                    _ => None,
                });
                lens.sum::<Option<u32>>() == Some(len)
            }
            _ => {
                self.part_count(inst.ty) == Some(args.len() as u32)
                    && (0..).zip(args).all(|(index, &arg)| self.type_of(arg) == self.element(inst.ty, index))
            }
        }
    }

    fn fits_matrix(&self, inst: &Inst) -> bool {
        use Type::{Matrix, Numeric};
        let (result, a) = (self.ty(inst.ty), self.kind(inst.args[0]));
        let b = inst.args.get(1).map_or(Type::Void, |&arg| self.kind(arg));
        match (inst.op, a, b) {
            (Op::Transpose, Matrix { scalar, columns, rows }, _) => {
                result == Matrix { scalar, columns: rows, rows: columns }
            }
            (Op::MatrixTimesScalar, Matrix { scalar, .. }, _) => result == a && b == Numeric(scalar, 1),
            (Op::MatrixTimesVector, Matrix { scalar, columns, rows }, _) => {
                (result, b) == (Numeric(scalar, rows), Numeric(scalar, columns))
            }
            (Op::VectorTimesMatrix, _, Matrix { scalar, columns, rows }) => {
                (result, a) == (Numeric(scalar, columns), Numeric(scalar, rows))
            }
            (Op::MatrixTimesMatrix, Matrix { scalar, columns: inner, rows }, Matrix { columns, .. }) => {
                result == Matrix { scalar, columns, rows } && b == Matrix { scalar, columns, rows: inner }
            }
            (Op::OuterProduct, Numeric(scalar, rows), Numeric(other, columns)) => {
                scalar == other && result == Matrix { scalar, columns, rows }
            }
            _ => false,
        }
    }

    fn fits_atomic(&self, inst: &Inst) -> bool {
        use StorageClass::{Image, PhysicalStorageBuffer, StorageBuffer, Workgroup};
        let pointee = self.pointee(inst.args[0]);
        let values = &inst.args[if inst.op == Op::AtomicCompareExchange { 4 } else { 3 }..];
        let Type::Numeric(scalar, 1) = self.ty(pointee) else { return false };
        let fits_scalar = match inst.op {
            Op::AtomicLoad | Op::AtomicStore | Op::AtomicExchange => scalar != Scalar::Bool,
            Op::AtomicFAddEXT => scalar.is_float(),
            _ => scalar.is_integer(),
        };
        fits_scalar
            && matches!(self.class_of(inst.args[0]), Some(Image | PhysicalStorageBuffer | StorageBuffer | Workgroup))
            && (inst.ty == pointee || inst.op == Op::AtomicStore)
            && values.iter().all(|&value| self.type_of(value) == pointee)
    }

    fn fits_subgroup(&self, inst: &Inst) -> bool {
        use Op::*;
        const BOOL: Type = Type::Numeric(Scalar::Bool, 1);
        const BALLOT: Type = Type::Numeric(Scalar::U32, 4);
        let (result, value) = (self.ty(inst.ty), inst.args.get(1).map_or(Type::Void, |&arg| self.kind(arg)));
        let Type::Numeric(scalar, len) = result else { return false };
        let fits = match inst.op {
            GroupNonUniformElect => result == BOOL,
            GroupNonUniformAll | GroupNonUniformAny => (result, value) == (BOOL, BOOL),
            GroupNonUniformAllEqual => result == BOOL && matches!(value, Type::Numeric(..)),
            GroupNonUniformBallot => (result, value) == (BALLOT, BOOL),
            GroupNonUniformInverseBallot | GroupNonUniformBallotBitExtract => (result, value) == (BOOL, BALLOT),
            GroupNonUniformBallotBitCount | GroupNonUniformBallotFindLSB | GroupNonUniformBallotFindMSB => {
                (scalar, len, value) == (Scalar::U32, 1, BALLOT)
            }
            GroupNonUniformFAdd | GroupNonUniformFMul | GroupNonUniformFMin | GroupNonUniformFMax => {
                result == value && scalar.is_float()
            }
            GroupNonUniformLogicalAnd | GroupNonUniformLogicalOr | GroupNonUniformLogicalXor => {
                result == value && scalar == Scalar::Bool
            }
            GroupNonUniformQuadSwap => {
                result == value && self.index(inst.args[2]).is_some_and(|direction| direction < 3)
            }
            _ => result == value && (inst.literals.is_empty() || scalar.is_integer()),
        };
        fits && inst.args.iter().skip(2).all(|&arg| self.is_index(arg))
            && inst.literals.iter().all(|&operation| GroupOperation::from_u32(operation).is_some())
    }
}
