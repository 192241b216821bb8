//! Writes a module back as SPIR-V, so that outside tools can check what a pass did.

use rspirv::grammar::{OperandKind, OperandQuantifier};
use rspirv::spirv::{
    AddressingModel, Capability, Decoration, ExecutionMode, ExecutionModel, MAGIC_NUMBER, MemoryAccess, MemoryModel,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::grammar;
use super::words::{self, of_string};
use crate::compiler::ir::{
    Constant, Dim, EntryPoint, Function, Id, Image, Inst, Io, Length, Module, NONE, Op, StorageClass, Type, sign_extend,
};
use crate::compiler::model::{Stage, StorageFormat};
use crate::layout::{Major, Scalar};

/// The last version in which a texel buffer may come with a sampler.
const VERSION_1_5: u32 = 0x0001_0500;
const EXTENSIONS: &[&str] = &[
    "SPV_EXT_demote_to_helper_invocation",
    "SPV_KHR_integer_dot_product",
    "SPV_EXT_shader_atomic_float_add",
    "SPV_EXT_shader_stencil_export",
    "SPV_KHR_fragment_shader_barycentric",
    "SPV_EXT_fragment_shader_interlock",
    "SPV_KHR_ray_query",
];

/// All that a module which shaderx translates can need.
const CAPABILITIES: &[Capability] = {
    use Capability::*;
    &[
        Shader,
        Geometry,
        Float16,
        Float64,
        Int8,
        Int16,
        Int64,
        Int64Atomics,
        AtomicFloat32AddEXT,
        ClipDistance,
        CullDistance,
        SampleRateShading,
        DrawParameters,
        MultiView,
        MultiViewport,
        ShaderLayer,
        ShaderViewportIndex,
        StencilExportEXT,
        FragmentBarycentricKHR,
        FragmentShaderSampleInterlockEXT,
        RayQueryKHR,
        DemoteToHelperInvocation,
        DerivativeControl,
        InputAttachment,
        ImageQuery,
        ImageGatherExtended,
        MinLod,
        Image1D,
        ImageBuffer,
        ImageCubeArray,
        ImageMSArray,
        StorageImageMultisample,
        StorageImageExtendedFormats,
        StorageImageReadWithoutFormat,
        StorageImageWriteWithoutFormat,
        RuntimeDescriptorArray,
        VariablePointers,
        PhysicalStorageBufferAddresses,
        SparseResidency,
        DotProduct,
        DotProductInputAll,
        DotProductInput4x8BitPacked,
        GroupNonUniform,
        GroupNonUniformVote,
        GroupNonUniformArithmetic,
        GroupNonUniformBallot,
        GroupNonUniformShuffle,
        GroupNonUniformShuffleRelative,
        GroupNonUniformClustered,
        GroupNonUniformQuad,
    ]
};

#[derive(Default)]
struct Section(Vec<u32>);

impl Section {
    fn put(&mut self, op: Op, parts: &[&[u32]]) {
        words::push_instruction(&mut self.0, op, parts);
    }
}

/// Interleaves an instruction's ids and literals again.
fn operands(inst: &Inst) -> Vec<u32> {
    let (mut args, mut literals) = (inst.args.iter().copied(), inst.literals.iter().copied());
    let mut words = Vec::new();
    for operand in grammar(inst.op) {
        loop {
            let before = words.len();
            match operand.kind {
                OperandKind::IdResultType => words.push(inst.ty),
                OperandKind::IdResult => words.push(inst.id),
                OperandKind::IdRef
                | OperandKind::IdScope
                | OperandKind::IdMemorySemantics
                | OperandKind::PairIdRefIdRef => {
                    words.extend(args.next());
                }
                OperandKind::PairLiteralIntegerIdRef => words.extend(literals.next().into_iter().chain(args.next())),
                OperandKind::ImageOperands => words.extend(literals.next().into_iter().chain(&mut args)),
                _ => words.extend(literals.next()),
            }
            if operand.quantifier != OperandQuantifier::ZeroOrMore || words.len() == before {
                break;
            }
        }
    }
    words
}

struct Encoder {
    module: Module,
    standard_functions: Id,
    declared: FxHashSet<Id>,
    signatures: FxHashMap<Vec<Id>, Id>,
    names: Section,
    decorations: Section,
    declarations: Section,
    code: Section,
}

pub(crate) fn encode(source: &Module) -> Vec<u32> {
    let mut module = source.clone();
    let mut encoder = Encoder {
        standard_functions: module.new_id(NONE),
        module,
        declared: FxHashSet::default(),
        signatures: FxHashMap::default(),
        names: Section::default(),
        decorations: Section::default(),
        declarations: Section::default(),
        code: Section::default(),
    };
    source.globals.iter().for_each(|&id| encoder.declare(id));
    encoder.mark_blocks();
    source.functions.iter().for_each(|function| encoder.function(function));
    let mut start = Section::default();
    CAPABILITIES.iter().for_each(|&capability| start.put(Op::Capability, &[&[capability as u32]]));
    EXTENSIONS.iter().for_each(|extension| start.put(Op::Extension, &[&of_string(extension)]));
    start.put(Op::ExtInstImport, &[&[encoder.standard_functions], &of_string("GLSL.std.450")]);
    start.put(Op::MemoryModel, &[&[AddressingModel::PhysicalStorageBuffer64 as u32, MemoryModel::GLSL450 as u32]]);
    let mut modes = Section::default();
    source.entry_points.iter().for_each(|entry| encoder.entry_point(entry, &mut start, &mut modes));
    let header = vec![MAGIC_NUMBER, VERSION_1_5, 0, encoder.module.bound() as u32, 0];
    [header, start.0, modes.0, encoder.names.0, encoder.decorations.0, encoder.declarations.0, encoder.code.0].concat()
}

impl Encoder {
    fn entry_point(&mut self, entry: &EntryPoint, start: &mut Section, modes: &mut Section) {
        let model = match entry.stage {
            Stage::Vertex => ExecutionModel::Vertex,
            Stage::Fragment => ExecutionModel::Fragment,
            Stage::Compute => ExecutionModel::GLCompute,
        };
        let mut variables = entry.interface.clone();
        for function in self.module.reachable(entry.function) {
            function
                .visit(|inst| variables.extend(inst.args.iter().filter(|&&arg| self.module.as_global(arg).is_some())));
        }
        variables.sort_unstable();
        variables.dedup();
        start.put(Op::EntryPoint, &[&[model as u32, entry.function], &of_string(&entry.name), &variables]);
        if entry.stage == Stage::Fragment {
            modes.put(Op::ExecutionMode, &[&[entry.function, ExecutionMode::OriginUpperLeft as u32]]);
        }
        if entry.interlock.is_some() {
            modes.put(Op::ExecutionMode, &[&[entry.function, ExecutionMode::SampleInterlockOrderedEXT as u32]]);
        }
        if let Some(size) = entry.workgroup_size {
            size.iter().for_each(|&len| self.declare(len));
            modes.put(Op::ExecutionModeId, &[&[entry.function, ExecutionMode::LocalSizeId as u32], &size]);
        }
    }

    fn mark_blocks(&mut self) {
        let module = &self.module;
        let globals = module.globals.iter().map(|&id| (module.global(id), module.innermost(module.global(id).ty)));
        let has_built_in = |ty: Id| module.members(ty).iter().any(|member| member.io.built_in.is_some());
        let blocks: FxHashSet<Id> =
            globals.filter(|&(global, ty)| global.is_buffer() || has_built_in(ty)).map(|(_, ty)| ty).collect();
        blocks.into_iter().for_each(|ty| self.decorate(&[ty], Decoration::Block, Some(&[])));
    }

    fn name(&mut self, id: Id) {
        if let Some(name) = self.module.name(id) {
            self.names.put(Op::Name, &[&[id], &of_string(name)]);
        }
    }

    fn function(&mut self, function: &Function) {
        let mut signature = vec![function.result];
        signature.extend(function.params.iter().map(|&param| self.module.type_of(param)));
        signature.iter().for_each(|&ty| self.declare(ty));
        let ty = *self.signatures.entry(signature).or_insert_with_key(|signature| {
            let id = self.module.new_id(NONE);
            self.declarations.put(Op::TypeFunction, &[&[id], signature]);
            id
        });
        self.name(function.id);
        self.code.put(Op::Function, &[&[function.result, function.id, 0, ty]]);
        for &param in &function.params {
            self.name(param);
            self.code.put(Op::FunctionParameter, &[&[self.module.type_of(param), param]]);
        }
        for (index, block) in function.blocks.iter().enumerate() {
            self.code.put(Op::Label, &[&[block.label]]);
            for &variable in function.variables.iter().filter(|_| index == 0) {
                self.name(variable);
                self.declare(self.module.type_of(variable));
                self.code
                    .put(Op::Variable, &[&[self.module.type_of(variable), variable, StorageClass::Function as u32]]);
            }
            for inst in &block.insts {
                inst.args.iter().chain([&inst.ty]).for_each(|&id| self.declare(id));
                let mut inst = inst.clone();
                if inst.op == Op::ExtInst {
                    inst.args.insert(0, self.standard_functions);
                }
                let is_by_address = matches!(inst.op, Op::Load | Op::Store)
                    && self.module.class_of(inst.args[0]) == Some(StorageClass::PhysicalStorageBuffer);
                let alignment: &[u32] = if is_by_address { &[MemoryAccess::ALIGNED.bits(), 8] } else { &[] };
                self.code.put(inst.op, &[&operands(&inst), alignment]);
            }
        }
        self.code.put(Op::FunctionEnd, &[]);
    }

    /// `target` is an id, or a struct and the index of a member.
    fn decorate(&mut self, target: &[u32], decoration: Decoration, operands: Option<&[u32]>) {
        let op = if target.len() == 1 { Op::Decorate } else { Op::MemberDecorate };
        operands.into_iter().for_each(|operands| self.decorations.put(op, &[target, &[decoration as u32], operands]));
    }

    fn decorate_with(&mut self, target: &[u32], decoration: Decoration, operand: Option<u32>) {
        self.decorate(target, decoration, operand.as_ref().map(std::slice::from_ref));
    }

    fn decorate_io(&mut self, target: &[u32], io: &Io) {
        self.decorate_with(target, Decoration::BuiltIn, io.built_in.map(|built_in| built_in as u32));
        self.decorate_with(target, Decoration::Location, io.location);
        self.decorate_with(target, Decoration::Component, Some(io.component).filter(|&component| component != 0));
        self.decorate(target, Decoration::Flat, io.interpolation.flat.then_some(&[]));
    }

    /// Declares a type, constant or global once, after what it refers to.
    fn declare(&mut self, id: Id) {
        if self.module.is_local(id) || !self.declared.insert(id) {
            return;
        }
        let ty = self.module.type_of(id);
        self.declare(ty);
        self.name(id);
        if let Some(global) = self.module.as_global(id).cloned() {
            global.initializer.into_iter().for_each(|value| self.declare(value));
            self.decorate_io(&[id], &global.io);
            self.decorate_with(&[id], Decoration::DescriptorSet, global.binding.map(|_| global.set));
            self.decorate_with(&[id], Decoration::Binding, global.binding);
            self.declarations.put(Op::Variable, &[&[ty, id, global.class as u32], global.initializer.as_slice()]);
        } else if let Some(constant) = self.module.as_constant(id).cloned() {
            let (op, operands) = self.constant(id, &constant);
            self.declarations.put(op, &[&[ty, id], &operands]);
        } else {
            let (op, operands) = self.type_operands(id);
            self.declarations.put(op, &[&[id], &operands]);
        }
    }

    fn declare_all(&mut self, ids: &[Id]) -> Vec<u32> {
        ids.iter().for_each(|&id| self.declare(id));
        ids.to_vec()
    }

    fn constant(&mut self, id: Id, constant: &Constant) -> (Op, Vec<u32>) {
        let (bits, [number, yes, no]) = match *constant {
            Constant::Zero => return (Op::ConstantNull, Vec::new()),
            Constant::Composite(ref parts) => return (Op::ConstantComposite, self.declare_all(parts)),
            Constant::Derived(ref inst) => {
                let parts = self.declare_all(&inst.args);
                return match inst.op {
                    Op::CompositeConstruct => (Op::SpecConstantComposite, parts),
                    op => (Op::SpecConstantOp, [&[op as u32], &operands(inst)[2..]].concat()),
                };
            }
            Constant::IsSet(_) => (0, [Op::SpecConstantFalse; 3]),
            Constant::Scalar(bits) => (bits, [Op::Constant, Op::ConstantTrue, Op::ConstantFalse]),
            Constant::Override { id: spec_id, default } => {
                self.decorate_with(&[id], Decoration::SpecId, Some(spec_id));
                (default, [Op::SpecConstant, Op::SpecConstantTrue, Op::SpecConstantFalse])
            }
        };
        match self.module.shape(id).0 {
            Scalar::Bool => (if bits == 0 { no } else { yes }, Vec::new()),
            scalar if scalar.size() == 8 => (number, vec![bits as u32, (bits >> 32) as u32]),
            scalar if scalar.is_signed() => (number, vec![sign_extend(bits, scalar) as u32]),
            _ => (number, vec![bits as u32]),
        }
    }

    fn type_operands(&mut self, id: Id) -> (Op, Vec<u32>) {
        let element = self.module.element(id, 0);
        self.declare(element);
        match self.module.ty(id) {
            Type::Void => (Op::TypeVoid, Vec::new()),
            Type::Numeric(Scalar::Bool, 1) => (Op::TypeBool, Vec::new()),
            Type::Numeric(scalar, 1) if scalar.is_float() => (Op::TypeFloat, vec![8 * scalar.size()]),
            Type::Numeric(scalar, 1) => (Op::TypeInt, vec![8 * scalar.size(), scalar.is_signed().into()]),
            Type::Numeric(_, len) => (Op::TypeVector, vec![element, len]),
            Type::Matrix { columns, .. } => (Op::TypeMatrix, vec![element, columns]),
            Type::Array { len, stride, .. } => {
                self.decorate_with(&[id], Decoration::ArrayStride, stride);
                let len = match len {
                    Length::Fixed(len) => self.module.uint(len),
                    Length::Constant(len) => len,
                    Length::Runtime => return (Op::TypeRuntimeArray, vec![element]),
                };
                (Op::TypeArray, self.declare_all(&[element, len]))
            }
            Type::Struct(_) => (Op::TypeStruct, self.structure(id)),
            Type::Pointer(class, pointee) => {
                (Op::TypePointer, [vec![class as u32], self.declare_all(&[pointee])].concat())
            }
            Type::Image(image) => (Op::TypeImage, self.image(image)),
            Type::SampledImage(image) => (Op::TypeSampledImage, self.declare_all(&[image])),
            Type::Sampler => (Op::TypeSampler, Vec::new()),
            Type::AccelerationStructure => (Op::TypeAccelerationStructureKHR, Vec::new()),
            Type::RayQuery => (Op::TypeRayQueryKHR, Vec::new()),
            Type::Unsupported(_) => (Op::TypeStruct, Vec::new()),
        }
    }

    fn structure(&mut self, id: Id) -> Vec<u32> {
        let structure = self.module.structure(id).clone();
        self.names.put(Op::Name, &[&[id], &of_string(&structure.name)]);
        for (index, member) in (0..).zip(&structure.members) {
            let target = [id, index];
            let major = if member.major == Major::Row { Decoration::RowMajor } else { Decoration::ColMajor };
            self.names.put(Op::MemberName, &[&target, &of_string(&member.name)]);
            self.decorate_with(&target, Decoration::Offset, member.offset);
            self.decorate_with(&target, Decoration::MatrixStride, member.matrix_stride);
            self.decorate(&target, major, member.matrix_stride.map(|_| &[][..]));
            self.decorate_io(&target, &member.io);
        }
        self.declare_all(&structure.members.iter().map(|member| member.ty).collect::<Vec<Id>>())
    }

    fn image(&mut self, image: Image) -> Vec<u32> {
        let texel = self.module.scalar(image.scalar);
        self.declare(texel);
        let format = StorageFormat::ALL
            .iter()
            .position(|&format| Some(format) == image.format && format != StorageFormat::Bgra8Unorm)
            .map_or(0, |index| index as u32 + 1);
        let sampled = if image.storage || image.dim == Dim::DimSubpassData { 2 } else { 1 };
        vec![
            texel,
            image.dim as u32,
            image.depth.into(),
            image.arrayed.into(),
            image.multisampled.into(),
            sampled,
            format,
        ]
    }
}
