//! Types, constants and module-scope variables.

use rspirv::grammar::OperandKind;

use super::annotations::Annotations;
use super::operands::Operands;
use super::{Entity, Parser, Result};
use crate::compiler::ir::{
    BuiltIn, Coherence, Constant, Dim, Global, Image, Inst, Io, Length, List, Member, Op, StorageClass, Struct, Type,
    TypeId, ValueId, truncate,
};
use crate::compiler::lists::CollectVec;
use crate::compiler::model::StorageFormat;
use crate::compiler::spirv::grammar;
use crate::layout::Scalar;

/// How deep arrays and structs may nest.
const MAX_TYPE_DEPTH: u32 = 64;
/// How many members a struct's nested structs may add to its own. They can double at each level.
const MAX_NESTED_MEMBERS: u32 = 4096;
const MAX_ARRAY_LENGTH: u32 = 1 << 28;

const DEVICE_ADDRESS: Type = Type::Numeric(Scalar::U64, 1);

impl Parser<'_> {
    pub(super) fn declaration(&mut self, op: Op, words: &[u32]) -> Result<()> {
        let first_kind = grammar(op).first().map(|operand| operand.kind);
        let (id, operands, ty) = match (first_kind, words) {
            (_, &[id, _]) if op == Op::TypeForwardPointer => {
                self.mark_defined(id)?;
                self.ids[id as usize] = Some(Entity::Type(self.module.intern(DEVICE_ADDRESS)));
                return Ok(());
            }
            (Some(OperandKind::IdResultType), &[ty, id, ref rest @ ..]) => (id, rest, Some(self.declared_type(ty)?)),
            (Some(OperandKind::IdResult), &[id, ref rest @ ..]) => (id, rest, None),
            _ => return Err(self.invalid(format_args!("Op{op:?} is cut short or out of place"))),
        };
        let annotations = self.annotations.take(id);
        if let (Op::TypePointer, &[class, pointee]) = (op, operands)
            && class == StorageClass::PhysicalStorageBuffer as u32
        {
            self.addresses.types.insert(id, (pointee, annotations.array_stride));
            if self.declared(id).is_ok() {
                return Ok(());
            }
        }
        self.check_decorations(&annotations)?;
        let declared = match ty {
            Some(ty) if op == Op::Variable => {
                let block = self.blocks.get(&words[0]).copied().unwrap_or_default();
                Entity::Value(self.global(ty, block, operands, annotations)?)
            }
            Some(ty) => Entity::Value(self.constant(op, ty, operands, &annotations)?),
            None => Entity::Type(self.type_declaration(op, id, operands, annotations)?),
        };
        self.mark_defined(id)?;
        self.ids[id as usize] = Some(declared);
        Ok(())
    }

    pub(super) fn data_type(&self, id: u32) -> Result<TypeId> {
        let ty = self.declared_type(id)?;
        match self.module.ty(ty) {
            Type::Void | Type::Pointer(..) => Err(self.invalid("an array, struct or pointer holds void or a pointer")),
            _ => Ok(ty),
        }
    }

    fn declared_constant(&self, id: u32) -> Result<ValueId> {
        let constant = self.declared_value(id)?;
        self.module.as_constant(constant).map(|_| constant).ok_or_else(|| self.invalid("a constant is needed"))
    }

    fn type_declaration(&mut self, op: Op, id: u32, operands: &[u32], annotations: Annotations) -> Result<TypeId> {
        let part = |id: u32| self.declared_type(id).map(|ty| self.module.ty(ty));
        let malformed = || self.invalid(format_args!("Op{op:?} has wrong operands"));
        let ty = match (op, operands) {
            (Op::TypeVoid | Op::TypeFunction, _) => Type::Void,
            (Op::TypeBool, _) => Type::Numeric(Scalar::Bool, 1),
            (Op::TypeInt, &[bits @ (8 | 16 | 32 | 64), signed]) => {
                let unsigned = [Scalar::U8, Scalar::U16, Scalar::U32, Scalar::U64][bits.ilog2() as usize - 3];
                Type::Numeric(unsigned.to_integer(signed != 0), 1)
            }
            (Op::TypeFloat, &[bits @ (16 | 32 | 64)]) => {
                Type::Numeric([Scalar::F16, Scalar::F32, Scalar::F64][bits.ilog2() as usize - 4], 1)
            }
            (Op::TypeFloat, [_, _]) => Type::Unsupported("a float type that is not IEEE 754"),
            (Op::TypeVector, &[component, len @ 2..=4]) => match part(component)? {
                Type::Numeric(scalar, 1) => Type::Numeric(scalar, len),
                unsupported @ Type::Unsupported(_) => unsupported,
                _ => return Err(malformed()),
            },
            (Op::TypeMatrix, &[column, columns @ 2..=4]) => match part(column)? {
                Type::Numeric(scalar, rows @ 2..) if scalar.is_float() => Type::Matrix { scalar, columns, rows },
                _ => return Err(malformed()),
            },
            (Op::TypeImage, &[texel, ref rest @ ..]) => image(part(texel)?, rest).ok_or_else(malformed)?,
            (Op::TypeSampler, _) => Type::Sampler,
            (Op::TypeSampledImage, &[image]) => match part(image)? {
                Type::Image(_) => Type::SampledImage(self.declared_type(image)?),
                unsupported @ Type::Unsupported(_) => unsupported,
                _ => return Err(malformed()),
            },
            (Op::TypeArray | Op::TypeRuntimeArray, &[element, ref len @ ..]) => {
                return self.array(id, element, len.first().copied(), &annotations);
            }
            (Op::TypeStruct, members) => return self.structure(id, members, annotations),
            (Op::TypePointer, &[class, pointee]) => match StorageClass::from_u32(class).ok_or_else(malformed)? {
                StorageClass::PhysicalStorageBuffer => DEVICE_ADDRESS,
                _ if matches!(part(pointee)?, Type::Pointer(..)) => {
                    Type::Unsupported("a variable that holds a pointer")
                }
                _ if part(pointee)? == Type::Void => Type::Unsupported("a pointer to nothing"),
                class => {
                    self.inherit_block(id, pointee);
                    Type::Pointer(class, self.data_type(pointee)?)
                }
            },
            (Op::TypeAccelerationStructureKHR, _) => Type::AccelerationStructure,
            (Op::TypeRayQueryKHR, _) => Type::RayQuery,
            (Op::TypeUntypedPointerKHR | Op::TypeBufferEXT, _) => {
                Type::Unsupported("a descriptor heap or untyped pointer")
            }
            _ if (op as u32) < Op::ConstantTrue as u32 => return Err(malformed()),
            _ => return Err(self.refuse(&format!("the type Op{op:?}"), "do without the extension that has it")),
        };
        Ok(match ty {
            Type::Matrix { scalar, columns, rows } => self.module.matrix(scalar, columns, rows),
            _ => self.module.intern(ty),
        })
    }

    /// Passes what a block's decorations say of its variables on to an array of it or a pointer to it.
    fn inherit_block(&mut self, id: u32, inner: u32) {
        if let Some(&block) = self.blocks.get(&inner) {
            self.blocks.insert(id, block);
        }
    }

    fn array(&mut self, id: u32, element: u32, len: Option<u32>, annotations: &Annotations) -> Result<TypeId> {
        self.inherit_block(id, element);
        let element = self.data_type(element)?;
        let len = match len.map(|len| self.declared_constant(len)).transpose()? {
            None => Length::Runtime,
            Some(len) => match self.module.default_length(len) {
                None => return Err(self.invalid("an array's length is not a positive integer")),
                Some(fixed) if fixed > MAX_ARRAY_LENGTH => {
                    return Err(self.refuse(
                        &format!("an array of more than {MAX_ARRAY_LENGTH} elements"),
                        "make it runtime-sized",
                    ));
                }
                Some(_) if self.module.is_specializable(len) => Length::Constant(len),
                Some(fixed) => Length::Fixed(fixed),
            },
        };
        let ty = self.module.intern(Type::Array { element, len, stride: annotations.array_stride });
        self.limit_complexity(ty, &[element])
    }

    fn structure(&mut self, id: u32, member_types: &[u32], annotations: Annotations) -> Result<TypeId> {
        let mut block = BlockUse {
            is_block: annotations.is_block,
            storage: annotations.buffer_block,
            read_only: true,
            coherence: Coherence::None,
        };
        let mut members = Vec::with_capacity(member_types.len());
        for (index, &ty) in (0..).zip(member_types) {
            let member = self.annotations.take_member(id, index);
            block.read_only &= member.read_only;
            block.coherence = block.coherence.max(member.coherence);
            let name = if member.name.is_empty() {
                format!("member{index}").into()
            } else {
                self.dialect.member_name(&member.name)
            };
            let Annotations { offset, matrix_stride, major, io, .. } = member;
            members.push(Member { offset, matrix_stride, major, io, ..Member::new(name, self.data_type(ty)?) });
        }
        self.blocks.insert(id, block);
        let parts = members.iter().map(|member| member.ty).collect_vec();
        if parts.iter().any(|&ty| matches!(self.module.ty(self.module.innermost(ty)), Type::RayQuery)) {
            return Err(self.refuse("a ray query inside a struct", "keep it in a variable of its own"));
        }
        let name =
            if annotations.name.is_empty() { "Struct".into() } else { self.dialect.type_name(&annotations.name) };
        let ty = self
            .module
            .intern_struct(Struct { wrapper: self.dialect.wrapper(&annotations.name), ..Struct::new(name, members) });
        self.limit_complexity(ty, &parts)
    }

    /// Keeps every walk over a type short and shallow.
    fn limit_complexity(&mut self, ty: TypeId, parts: &[TypeId]) -> Result<TypeId> {
        let (mut depth, mut members) = (1, 0_u32);
        for part in parts {
            let (part_depth, part_members) = self.complexity.get(part).copied().unwrap_or((0, 1));
            depth = depth.max(part_depth + 1);
            members = members.saturating_add(part_members.max(1));
        }
        if depth > MAX_TYPE_DEPTH || members - parts.len() as u32 > MAX_NESTED_MEMBERS {
            let feature = format!(
                "a type nested more than {MAX_TYPE_DEPTH} deep or with more than {MAX_NESTED_MEMBERS} nested members"
            );
            let module = self.located();
            let is_struct = matches!(self.module.ty(ty), Type::Struct(_));
            let line = is_struct.then(|| module.line_of_name(&self.module.structure(ty).name)).flatten();
            return Err(module.refuse_everywhere(
                line.unwrap_or(self.line),
                &feature,
                "use arrays, or a flatter struct",
            ));
        }
        self.complexity.insert(ty, (depth, members));
        Ok(ty)
    }

    fn constant(&mut self, op: Op, ty: TypeId, operands: &[u32], annotations: &Annotations) -> Result<ValueId> {
        let bits = match (op, self.module.ty(ty), operands) {
            (_, Type::Unsupported(_), _) | (Op::Undef | Op::ConstantNull, ..) => return self.zero(ty),
            (Op::ConstantTrue | Op::SpecConstantTrue, Type::Numeric(Scalar::Bool, 1), []) => 1,
            (Op::ConstantFalse | Op::SpecConstantFalse, Type::Numeric(Scalar::Bool, 1), []) => 0,
            (Op::Constant | Op::SpecConstant, Type::Numeric(scalar, 1), &[low, ref high @ ..])
                if scalar != Scalar::Bool =>
            {
                truncate(u64::from(low) | u64::from(high.first().copied().unwrap_or(0)) << 32, scalar)
            }
            (Op::ConstantComposite | Op::SpecConstantComposite, _, parts) => {
                let id = self.operation(Op::CompositeConstruct, ty, parts, annotations)?;
                if annotations.io.built_in == Some(BuiltIn::WorkgroupSize) {
                    self.workgroup_size = Some(id);
                }
                return Ok(id);
            }
            (Op::SpecConstantOp, _, &[opcode, ref operands @ ..]) => {
                let op = Op::from_u32(opcode).ok_or_else(|| self.invalid("a constant has an unknown opcode"))?;
                return self.operation(op, ty, operands, annotations);
            }
            (Op::ConstantSizeOfEXT, ..) => return Err(self.refuse("a descriptor heap", "bind by set and binding")),
            _ if (op as u32) > Op::SpecConstantOp as u32 => {
                return Err(self.refuse(&format!("the declaration Op{op:?}"), "do without the extension that has it"));
            }
            _ => return Err(self.invalid(format_args!("Op{op:?} has wrong operands"))),
        };
        Ok(match annotations.spec_id {
            Some(id) => self.named_spec_constant(ty, Constant::Override { id, default: bits }, annotations),
            None => self.module.constant(ty, Constant::Scalar(bits)),
        })
    }

    /// What stands for a null or undefined value.
    pub(super) fn zero(&mut self, ty: TypeId) -> Result<ValueId> {
        if matches!(self.module.ty(ty), Type::Void | Type::Pointer(..)) || self.module.is_handle(ty) {
            return Err(self.refuse("a null or undefined pointer, texture or sampler", "give it a value on every path"));
        }
        Ok(self.module.zero(ty))
    }

    fn named_spec_constant(&mut self, ty: TypeId, constant: Constant, annotations: &Annotations) -> ValueId {
        let id = self.module.add_spec_constant(ty, constant);
        self.module.set_name(id, self.dialect.value_name(&annotations.name));
        id
    }

    /// A composite constant, or an operation on constants.
    fn operation(&mut self, op: Op, ty: TypeId, operands: &[u32], annotations: &Annotations) -> Result<ValueId> {
        let split = grammar(op).get(2..).and_then(|grammar| Operands(operands).split(grammar));
        let split = split.ok_or_else(|| self.invalid("a constant has wrong operands"))?;
        let mut args = List::Empty;
        for &arg in &split.args {
            args.push(self.declared_constant(arg)?);
        }
        if let (Op::CompositeConstruct, Type::Numeric(Scalar::U32, 2..)) = (op, self.module.ty(ty)) {
            // naga puts signed parts in a vector when it clamps unsigned texel coordinates.
            for arg in &mut args {
                if let (Type::Numeric(Scalar::I32, 1), Some(value)) = (self.module.kind(*arg), self.module.index(*arg))
                {
                    *arg = self.module.uint(value);
                }
            }
        }
        let inst = Inst::operation(op, ty, &args, &split.literals, self.line);
        if !self.module.is_constant_operation(&inst) {
            return Err(self.invalid(format_args!("a constant made by Op{op:?} has wrong operands")));
        }
        let is_plain = op == Op::CompositeConstruct
            && self.module.part_count(ty) == Some(inst.args.len() as u32)
            && !inst.args.iter().any(|&arg| self.module.is_specializable(arg));
        Ok(if is_plain {
            self.module.constant(ty, Constant::Composite(inst.args[..].into()))
        } else {
            self.named_spec_constant(ty, Constant::Derived(inst.into()), annotations)
        })
    }

    fn global(
        &mut self,
        pointer: TypeId,
        block: BlockUse,
        operands: &[u32],
        annotations: Annotations,
    ) -> Result<ValueId> {
        use StorageClass::*;
        let (class, ty) = match self.module.ty(pointer) {
            Type::Pointer(Uniform, ty) if block.storage => (StorageBuffer, ty),
            Type::Pointer(class @ (Input | Output | Private | Workgroup | UniformConstant), ty) => (class, ty),
            Type::Pointer(class @ (Uniform | StorageBuffer | PushConstant), ty) => (class, ty),
            Type::Pointer(class @ (RayPayloadKHR | IncomingRayPayloadKHR | HitAttributeKHR), ty) => (class, ty),
            Type::Pointer(class @ (CallableDataKHR | IncomingCallableDataKHR), ty) => (class, ty),
            Type::Pointer(class @ (ShaderRecordBufferKHR | TaskPayloadWorkgroupEXT), ty) => (class, ty),
            Type::Pointer(class, _) => {
                return Err(self.refuse(&format!("a variable in {class:?} storage"), "use a buffer or a texture"));
            }
            Type::Unsupported(feature) => return Err(self.refuse(feature, "use a buffer or a texture")),
            _ => return Err(self.invalid("a variable's type is not a pointer")),
        };
        // The host writes it into a shader binding table, and so needs its struct.
        if class == ShaderRecordBufferKHR && matches!(self.module.ty(ty), Type::Struct(_)) {
            self.module.addressed_types.push((ty, None));
        }
        let global = Global {
            initializer: operands.get(1).map(|&id| self.declared_constant(id)).transpose()?,
            io: Io { is_block: block.is_block && matches!(class, Input | Output), ..annotations.io },
            set: annotations.set,
            binding: annotations.binding,
            input_attachment: annotations.input_attachment,
            read_only: matches!(class, StorageBuffer | UniformConstant) && (annotations.read_only || block.read_only),
            coherence: annotations.coherence.max(block.coherence),
            line: self.line,
            ..Global::new(class, ty)
        };
        Ok(self.module.add_global(self.dialect.value_name(&annotations.name), global))
    }
}

/// What a block's decorations say of the variables that hold it.
#[derive(Clone, Copy, Default)]
pub(super) struct BlockUse {
    is_block: bool,
    storage: bool,
    read_only: bool,
    pub coherence: Coherence,
}

fn image(texel: Type, operands: &[u32]) -> Option<Type> {
    let (Type::Numeric(scalar, 1), &[dim, depth, arrayed, multisampled, sampled, format, ..]) = (texel, operands)
    else {
        return None;
    };
    let dim = Dim::from_u32(dim)?;
    if scalar.size() != 4 || scalar == Scalar::Bool {
        return Some(Type::Unsupported("a texture whose texels are not read as 32-bit numbers"));
    }
    if matches!(dim, Dim::DimRect | Dim::DimTileImageDataEXT) {
        return Some(Type::Unsupported("a rectangle texture or tile image"));
    }
    let (arrayed, multisampled) = (arrayed != 0, multisampled != 0);
    let is_flat = matches!(dim, Dim::Dim2D | Dim::DimSubpassData);
    if multisampled && !is_flat || arrayed && !matches!(dim, Dim::Dim1D | Dim::Dim2D | Dim::DimCube) {
        return None;
    }
    Some(Type::Image(Image {
        scalar,
        dim,
        depth: depth == 1,
        arrayed,
        multisampled,
        storage: sampled == 2 && dim != Dim::DimSubpassData,
        is_exact: false,
        format: format.checked_sub(1).and_then(|index| StorageFormat::ALL.split_last()?.1.get(index as usize)).copied(),
    }))
}
