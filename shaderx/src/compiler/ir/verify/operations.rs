//! The opcodes that shaderx translates, and the operand types of each.

use super::Verdict;
use crate::compiler::ir::{ImageOp, Inst, Length, Member, Module, Op, StorageClass, Type, TypeId, ValueId, View};
use crate::layout::Scalar;

/// The name of the feature behind an opcode that is not on the list, and the way out.
pub(super) fn describe_unknown(inst: &Inst) -> (String, &'static str) {
    let name = inst.math().map_or_else(|| format!("Op{:?}", inst.op), |function| format!("{function:?}"));
    let (feature, help) = match &name {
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
    pub fn is_constant_operation(&self, inst: &Inst) -> bool {
        use Op::*;
        let is_on_composites =
            matches!(inst.op, VectorShuffle | CompositeConstruct | CompositeExtract | CompositeInsert);
        // The specification's sections on conversion, arithmetic, logic and bits.
        let is_arithmetic = (ConvertFToU as u32..=Not as u32).contains(&(inst.op as u32))
            && !matches!(inst.op, ConvertUToPtr | ConvertPtrToU);
        (is_on_composites || is_arithmetic) && self.check_operation(inst) == Verdict::Fit
    }

    /// The type of an operand, or `Void` if the instruction has too few.
    fn operand_kind(&self, inst: &Inst, position: usize) -> Type {
        inst.args.get(position).map_or(Type::Void, |&operand| self.kind(operand))
    }

    pub fn is_index(&self, value: ValueId) -> bool {
        matches!(self.kind(value), Type::Numeric(scalar, 1) if scalar.is_integer())
    }

    /// Whether a value is a scalar or vector of `len` components that `test` accepts.
    pub(super) fn has_shape(&self, value: ValueId, len: u32, test: fn(Scalar) -> bool) -> bool {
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
                let [x, y] = inst.operands();
                let is_like = |member: &Member| self.type_of(x) == member.ty && self.type_of(y) == member.ty;
                let is_integer = matches!(self.kind(x), Type::Numeric(scalar, _) if scalar.is_integer());
                (is_integer && self.members(inst.ty).len() == 2 && self.members(inst.ty).iter().all(is_like)).into()
            }
            ControlBarrier | MemoryBarrier => inst.args.iter().all(|&arg| self.bits(arg).is_some()).into(),
            DemoteToHelperInvocation | BeginInvocationInterlockEXT | EndInvocationInterlockEXT => Verdict::Fit,
            ConvertUToPtr => {
                let [address] = inst.operands();
                self.fits_address(self.type_of(address), inst.ty).into()
            }
            ConvertUToAccelerationStructureKHR => {
                let is_address =
                    matches!(self.operand_kind(inst, 0), Type::Numeric(Scalar::U64, 1) | Type::Numeric(Scalar::U32, 2));
                (is_address && self.ty(inst.ty) == Type::AccelerationStructure).into()
            }
            ConvertPtrToU => {
                let [pointer] = inst.operands();
                self.fits_address(inst.ty, self.type_of(pointer)).into()
            }
            SampledImage | Image | ImageTexelPointer | ImageQuerySize | ImageQuerySizeLod | ImageQueryLod
            | ImageQueryLevels | ImageQuerySamples => self.fits_image_query(inst).unwrap_or(false).into(),
            _ if ImageOp::applies_to(inst.op) => self.fits_image_op(inst).unwrap_or(false).into(),
            _ if inst.is_atomic() => self.fits_atomic(inst).into(),
            _ if inst.is_subgroup() => self.fits_subgroup(inst).into(),
            _ if inst.is_ray_query() => self.check_ray_query(inst),
            _ => self.check_numeric(inst),
        }
    }

    fn fits_address(&self, address: TypeId, pointer: TypeId) -> bool {
        self.ty(address) == Type::Numeric(Scalar::U64, 1)
            && matches!(self.ty(pointer), Type::Pointer(StorageClass::PhysicalStorageBuffer, _))
    }

    /// Operations on scalars and vectors.
    fn check_numeric(&self, inst: &Inst) -> Verdict {
        use Op::*;
        let numeric = |ty: Type| if let Type::Numeric(scalar, len) = ty { (scalar, len) } else { (Scalar::Bool, 0) };
        let (scalar, len) = numeric(self.ty(inst.ty));
        let args = &inst.args[..];
        let (first, first_len) = numeric(self.operand_kind(inst, 0));
        let all_are = |args: &[ValueId], ty: TypeId| args.iter().all(|&arg| self.type_of(arg) == ty);
        let integers = |args: &[ValueId], size: u32| {
            args.iter().all(|&arg| self.has_shape(arg, len, Scalar::is_integer) && self.shape(arg).0.size() == size)
        };
        let are_alike = || args.iter().all(|&arg| self.kind(arg) == Type::Numeric(first, first_len));
        let is_bool = scalar == Scalar::Bool;
        let fits = match inst.op {
            FNegate | FAdd | FSub | FMul | FDiv | FRem | FMod | QuantizeToF16 => {
                scalar.is_float() && all_are(args, inst.ty)
            }
            _ if inst.takes_derivatives() => scalar.is_float() && all_are(args, inst.ty),
            SNegate | IAdd | ISub | IMul | UDiv | SDiv | UMod | SRem | SMod | BitwiseOr | BitwiseXor | BitwiseAnd
            | Not | BitReverse => scalar.is_integer() && integers(args, scalar.size()),
            _ if inst.is_integer_function() => scalar.is_integer() && integers(args, scalar.size()),
            ShiftRightLogical | ShiftRightArithmetic | ShiftLeftLogical => {
                let [value, amount] = inst.operands();
                scalar.is_integer()
                    && integers(&[value], scalar.size())
                    && self.has_shape(amount, len, Scalar::is_integer)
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
                let [vector, factor] = inst.operands();
                scalar.is_float() && self.type_of(vector) == inst.ty && self.kind(factor) == Type::Numeric(scalar, 1)
            }
            Dot => scalar.is_float() && (first, len) == (scalar, 1) && first_len > 1 && are_alike(),
            SDot | UDot | SUDot => {
                let is_packed = first_len == 1 && first.size() == 4;
                let is_alike = |&arg: &ValueId| self.has_shape(arg, first_len, Scalar::is_integer);
                scalar.is_integer() && len == 1 && (first_len > 1 || is_packed) && args.iter().all(is_alike)
            }
            ImageSparseTexelsResident => is_bool && len == 1 && first_len == 1 && first.is_integer(),
            Any | All => is_bool && (first, len) == (scalar, 1) && first_len > 1,
            IsNan | IsInf => is_bool && first.is_float() && first_len == len,
            LogicalEqual | LogicalNotEqual | LogicalOr | LogicalAnd | LogicalNot => is_bool && all_are(args, inst.ty),
            IsHelperInvocationEXT => is_bool && len == 1,
            IEqual | INotEqual | UGreaterThan | SGreaterThan | UGreaterThanEqual | SGreaterThanEqual | ULessThan
            | SLessThan | ULessThanEqual | SLessThanEqual => is_bool && integers(args, first.size()),
            FOrdEqual
            | FUnordEqual
            | FOrdNotEqual
            | FUnordNotEqual
            | FOrdLessThan
            | FUnordLessThan
            | FOrdGreaterThan
            | FUnordGreaterThan
            | FOrdLessThanEqual
            | FUnordLessThanEqual
            | FOrdGreaterThanEqual
            | FUnordGreaterThanEqual => is_bool && first.is_float() && first_len == len && are_alike(),
            VectorExtractDynamic => {
                let [_vector, index] = inst.operands();
                (first, len) == (scalar, 1) && first_len > 1 && self.is_index(index)
            }
            VectorInsertDynamic => {
                let [vector, component, index] = inst.operands();
                len > 1
                    && self.type_of(vector) == inst.ty
                    && self.kind(component) == Type::Numeric(scalar, 1)
                    && self.is_index(index)
            }
            VectorShuffle => {
                let [_, other] = inst.operands();
                let (second, second_len) = numeric(self.kind(other));
                (first, second) == (scalar, scalar)
                    && len.min(first_len).min(second_len) > 1
                    && inst.literals.len() == len as usize
                    && inst.literals.iter().all(|&index| index < first_len + second_len || index == u32::MAX)
            }
            _ => return Verdict::Unknown,
        };
        (fits && len > 0).into()
    }

    pub(super) fn is_writable(&self, pointer: ValueId) -> bool {
        use StorageClass::*;
        let is_constant =
            |class| matches!(class, Input | Uniform | UniformConstant | PushConstant | ShaderRecordBufferKHR);
        self.class_of(pointer).is_some_and(|class| !is_constant(class) && class != Image)
    }

    fn fits_memory(&self, inst: &Inst) -> bool {
        let [subject] = inst.operands();
        let Type::Pointer(class, pointee) = self.kind(subject) else {
            return self.fits_copy(inst, subject);
        };
        let can_be_copied = !matches!(self.ty(self.innermost(pointee)), Type::RayQuery);
        match inst.view() {
            View::Load { .. } => can_be_copied && pointee == inst.ty && !self.is_unsized(pointee),
            View::Store { pointer, value } => {
                can_be_copied && pointee == self.type_of(value) && self.is_writable(pointer)
            }
            View::ArrayLength { member, .. } => {
                let member = self.members(pointee).get(member as usize).map(|member| self.ty(member.ty));
                matches!(member, Some(Type::Array { len: Length::Runtime, .. }))
                    && class == StorageClass::StorageBuffer
                    && matches!(self.ty(inst.ty), Type::Numeric(Scalar::U32 | Scalar::I32, 1))
            }
            View::AccessChain { indices, .. } => {
                let mut reached = pointee;
                for &index in indices {
                    match self.part_type(reached, self.index(index).unwrap_or(u32::MAX)) {
                        Some(part) if self.is_index(index) => reached = part,
                        _ => return false,
                    }
                }
                self.ty(inst.ty) == Type::Pointer(class, reached)
            }
            _ if inst.op == Op::CopyMemory => {
                let [target, source] = inst.operands();
                can_be_copied
                    && self.pointee_of(source) == Some(pointee)
                    && self.is_writable(target)
                    && !self.is_unsized(pointee)
            }
            _ => self.fits_copy(inst, subject),
        }
    }

    fn fits_copy(&self, inst: &Inst, original: ValueId) -> bool {
        match inst.op {
            Op::CopyObject => inst.ty == self.type_of(original),
            Op::CopyLogical => self.match_logically(inst.ty, self.type_of(original)),
            _ => false,
        }
    }

    /// Whether two types differ in names and layout at most.
    pub(crate) fn match_logically(&self, a: TypeId, b: TypeId) -> bool {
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
        match (inst.view(), self.ty(inst.ty)) {
            (View::Extract { composite, path }, _) => self.type_at(composite, path) == Some(inst.ty),
            (View::Insert { part, composite, path }, _) => {
                self.type_of(composite) == inst.ty && self.type_at(composite, path) == Some(self.type_of(part))
            }
            (View::Select { condition, accept, reject }, result) => {
                let is_mask = |len| self.kind(condition) == Type::Numeric(Scalar::Bool, len);
                (self.type_of(accept), self.type_of(reject)) == (inst.ty, inst.ty)
                    && (is_mask(1) || matches!(result, Type::Numeric(_, len) if is_mask(len)))
            }
            (View::Construct { parts }, Type::Numeric(scalar, len @ 2..)) => {
                let lens = parts.iter().map(|&part| match self.kind(part) {
                    Type::Numeric(own, len) if own == scalar => Some(len),
                    _ => None,
                });
                lens.sum::<Option<u32>>() == Some(len)
            }
            (View::Construct { parts }, _) => {
                self.part_count(inst.ty) == Some(parts.len() as u32)
                    && (0..).zip(parts).all(|(index, &part)| self.type_of(part) == self.element(inst.ty, index))
            }
            _ => false,
        }
    }

    /// The type of the part at `path`, if there is one.
    fn type_at(&self, composite: ValueId, path: &[u32]) -> Option<TypeId> {
        let mut ty = self.type_of(composite);
        for &index in path {
            if index >= self.part_count(ty)? {
                return None;
            }
            ty = self.element(ty, index);
        }
        Some(ty)
    }

    fn fits_matrix(&self, inst: &Inst) -> bool {
        use Type::{Matrix, Numeric};
        let (result, a, b) = (self.ty(inst.ty), self.operand_kind(inst, 0), self.operand_kind(inst, 1));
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
        use StorageClass::*;
        let View::Atomic { pointer, value, comparator } = inst.view() else { return false };
        let Type::Pointer(class, pointee) = self.kind(pointer) else { return false };
        let Type::Numeric(scalar, 1) = self.ty(pointee) else { return false };
        let fits_scalar = match inst.op {
            Op::AtomicLoad | Op::AtomicStore | Op::AtomicExchange => scalar != Scalar::Bool,
            Op::AtomicFAddEXT => scalar.is_float(),
            _ => scalar.is_integer(),
        };
        fits_scalar
            && matches!(class, Image | PhysicalStorageBuffer | StorageBuffer | Workgroup | TaskPayloadWorkgroupEXT)
            && (inst.ty == pointee || inst.op == Op::AtomicStore)
            && value.into_iter().chain(comparator).all(|value| self.type_of(value) == pointee)
    }

    fn fits_subgroup(&self, inst: &Inst) -> bool {
        use Op::*;
        const BOOL: Type = Type::Numeric(Scalar::Bool, 1);
        const BALLOT: Type = Type::Numeric(Scalar::U32, 4);
        let View::Subgroup { value, lane, operation, .. } = inst.view() else { return false };
        let (result, value) = (self.ty(inst.ty), value.map_or(Type::Void, |value| self.kind(value)));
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
                result == value && lane.and_then(|lane| self.index(lane)).is_some_and(|direction| direction < 3)
            }
            _ => result == value && (inst.literals.is_empty() || scalar.is_integer()),
        };
        fits && lane.is_none_or(|lane| self.is_index(lane)) && (operation.is_some() || inst.literals.is_empty())
    }
}
