//! Writes a module back as SPIR-V, so that outside tools can check what a pass did.

use rspirv::grammar::{OperandKind, OperandQuantifier};
use rspirv::spirv::{
    AddressingModel, Capability, Decoration, ExecutionMode, ExecutionModel, MAGIC_NUMBER, MemoryAccess, MemoryModel,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::grammar;
use super::words::{self, of_string};
use crate::compiler::ir::{
    Constant, Dim, EntryPoint, Function, Id, Image, Inst, Io, Length, Module, Op, StorageClass, Type, TypeId, ValueId,
    View, sign_extend,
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
    "SPV_INTEL_shader_integer_functions2",
    "SPV_NV_compute_shader_derivatives",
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
        InterpolationFunction,
        DeviceGroup,
        IntegerFunctions2INTEL,
        ComputeDerivativeGroupLinearKHR,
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

/// Interleaves an instruction's ids and literals again. `OpExtInst` gets its `set`.
fn operands(inst: &Inst, set: u32) -> Vec<u32> {
    let (values, blocks) = (inst.args.iter().map(|id| id.number()), inst.blocks.iter().map(|id| id.number()));
    let ids: Vec<u32> = match inst.op {
        Op::Phi => values.zip(blocks).flat_map(<[u32; 2]>::from).collect(),
        Op::ExtInst => [set].into_iter().chain(values).collect(),
        _ => inst.callee.map(Id::number).into_iter().chain(values).chain(blocks).collect(),
    };
    let (mut ids, mut literals) = (ids.into_iter(), inst.literals.iter().copied());
    let mut words = Vec::new();
    for operand in grammar(inst.op) {
        loop {
            let before = words.len();
            match operand.kind {
                OperandKind::IdResultType => words.push(inst.ty.number()),
                OperandKind::IdResult => words.push(inst.id.map_or(0, Id::number)),
                OperandKind::IdRef
                | OperandKind::IdScope
                | OperandKind::IdMemorySemantics
                | OperandKind::PairIdRefIdRef => {
                    words.extend(ids.next());
                }
                OperandKind::PairLiteralIntegerIdRef => words.extend(literals.next().into_iter().chain(ids.next())),
                OperandKind::ImageOperands => words.extend(literals.next().into_iter().chain(&mut ids)),
                _ => words.extend(literals.next()),
            }
            if operand.quantifier != OperandQuantifier::ZeroOrMore || words.len() == before {
                break;
            }
        }
    }
    words
}

fn numbers(ids: &[impl Id]) -> Vec<u32> {
    ids.iter().map(|id| id.number()).collect()
}

struct Encoder {
    module: Module,
    standard_functions: u32,
    declared: FxHashSet<u32>,
    signatures: FxHashMap<Vec<u32>, u32>,
    names: Section,
    decorations: Section,
    declarations: Section,
    code: Section,
}

pub(crate) fn encode(module: &Module) -> Vec<u32> {
    let mut encoder = Encoder {
        module: module.clone(),
        standard_functions: 0,
        declared: FxHashSet::default(),
        signatures: FxHashMap::default(),
        names: Section::default(),
        decorations: Section::default(),
        declarations: Section::default(),
        code: Section::default(),
    };
    encoder.standard_functions = encoder.spare_id();
    for &global in &module.globals {
        encoder.declare_value(global);
    }
    encoder.mark_blocks();
    for function in &module.functions {
        encoder.function(function);
    }
    let (mut start, mut modes) = (Section::default(), Section::default());
    for &capability in CAPABILITIES {
        start.put(Op::Capability, &[&[capability as u32]]);
    }
    for extension in EXTENSIONS {
        start.put(Op::Extension, &[&of_string(extension)]);
    }
    start.put(Op::ExtInstImport, &[&[encoder.standard_functions], &of_string("GLSL.std.450")]);
    start.put(Op::MemoryModel, &[&[AddressingModel::PhysicalStorageBuffer64 as u32, MemoryModel::GLSL450 as u32]]);
    for entry in &module.entry_points {
        encoder.entry_point(entry, &mut start, &mut modes);
    }
    let header = vec![MAGIC_NUMBER, VERSION_1_5, 0, encoder.module.bound(), 0];
    [header, start.0, modes.0, encoder.names.0, encoder.decorations.0, encoder.declarations.0, encoder.code.0].concat()
}

impl Encoder {
    fn entry_point(&mut self, entry: &EntryPoint, start: &mut Section, modes: &mut Section) {
        let model = match entry.stage {
            Stage::Vertex => ExecutionModel::Vertex,
            Stage::Fragment => ExecutionModel::Fragment,
            Stage::Compute => ExecutionModel::GLCompute,
        };
        let start_function = entry.function.number();
        let mut variables = entry.interface.clone();
        for function in self.module.reachable(entry.function) {
            function
                .visit(|inst| variables.extend(inst.args.iter().filter(|&&arg| self.module.as_global(arg).is_some())));
        }
        variables.sort_unstable();
        variables.dedup();
        start.put(Op::EntryPoint, &[&[model as u32, start_function], &of_string(&entry.name), &numbers(&variables)]);
        if entry.stage == Stage::Fragment {
            modes.put(Op::ExecutionMode, &[&[start_function, ExecutionMode::OriginUpperLeft as u32]]);
        }
        if entry.interlock.is_some() {
            modes.put(Op::ExecutionMode, &[&[start_function, ExecutionMode::SampleInterlockOrderedEXT as u32]]);
        }
        if entry.derivative_groups.is_some() {
            modes.put(Op::ExecutionMode, &[&[start_function, ExecutionMode::DerivativeGroupLinearKHR as u32]]);
        }
        if let Some(size) = entry.workgroup_size {
            let size = self.declare_values(&size);
            modes.put(Op::ExecutionModeId, &[&[start_function, ExecutionMode::LocalSizeId as u32], &size]);
        }
    }

    fn mark_blocks(&mut self) {
        let module = &self.module;
        let globals = module.globals.iter().map(|&id| (module.global(id), module.innermost(module.global(id).ty)));
        let has_built_in = |ty: TypeId| module.members(ty).iter().any(|member| member.io.built_in.is_some());
        let blocks: FxHashSet<TypeId> =
            globals.filter(|&(global, ty)| global.is_buffer() || has_built_in(ty)).map(|(_, ty)| ty).collect();
        for ty in blocks {
            self.decorate(&[ty.number()], Decoration::Block, Some(&[]));
        }
    }

    /// An id for something that the IR does not keep.
    fn spare_id(&mut self) -> u32 {
        self.module.new_block().number()
    }

    fn name(&mut self, id: impl Id) {
        if let Some(name) = self.module.name(id) {
            self.names.put(Op::Name, &[&[id.number()], &of_string(name)]);
        }
    }

    fn function(&mut self, function: &Function) {
        let mut signature = vec![self.declare_type(function.result)];
        for &param in &function.params {
            signature.push(self.declare_type(self.module.type_of(param)));
        }
        if !self.signatures.contains_key(&signature) {
            let id = self.spare_id();
            self.declarations.put(Op::TypeFunction, &[&[id], &signature]);
            self.signatures.insert(signature.clone(), id);
        }
        self.name(function.id);
        self.code
            .put(Op::Function, &[&[function.result.number(), function.id.number(), 0, self.signatures[&signature]]]);
        for &param in &function.params {
            self.name(param);
            self.code.put(Op::FunctionParameter, &[&[self.module.type_of(param).number(), param.number()]]);
        }
        let mut variables = &function.variables[..];
        for block in &function.blocks {
            self.code.put(Op::Label, &[&[block.label.number()]]);
            // They go in the first block.
            for &variable in std::mem::take(&mut variables) {
                self.name(variable);
                let ty = self.declare_type(self.module.type_of(variable));
                self.code.put(Op::Variable, &[&[ty, variable.number(), StorageClass::Function as u32]]);
            }
            for inst in &block.insts {
                self.instruction(inst);
            }
        }
        self.code.put(Op::FunctionEnd, &[]);
    }

    fn instruction(&mut self, inst: &Inst) {
        self.declare_values(&inst.args);
        self.declare_type(inst.ty);
        if let Some(result) = inst.id.filter(|_| inst.is_precise) {
            self.decorate(&[result.number()], Decoration::NoContraction, Some(&[]));
        }
        let is_by_address = match inst.view() {
            View::Load { pointer } | View::Store { pointer, .. } => {
                self.module.class_of(pointer) == Some(StorageClass::PhysicalStorageBuffer)
            }
            _ => false,
        };
        let alignment: &[u32] = if is_by_address { &[MemoryAccess::ALIGNED.bits(), 8] } else { &[] };
        self.code.put(inst.op, &[&operands(inst, self.standard_functions), alignment]);
    }

    /// `target` is an id, or a struct and the index of a member.
    fn decorate(&mut self, target: &[u32], decoration: Decoration, operands: Option<&[u32]>) {
        let op = if target.len() == 1 { Op::Decorate } else { Op::MemberDecorate };
        if let Some(operands) = operands {
            self.decorations.put(op, &[target, &[decoration as u32], operands]);
        }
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

    /// Declares a constant or global once, after what it refers to, and returns its number.
    fn declare_value(&mut self, value: ValueId) -> u32 {
        let id = value.number();
        if self.module.is_local(value) || !self.declared.insert(id) {
            return id;
        }
        let ty = self.declare_type(self.module.type_of(value));
        self.name(value);
        if let Some(global) = self.module.as_global(value).cloned() {
            let initializer = self.declare_values(global.initializer.as_slice());
            self.decorate_io(&[id], &global.io);
            self.decorate_with(&[id], Decoration::DescriptorSet, global.binding.map(|_| global.set));
            self.decorate_with(&[id], Decoration::Binding, global.binding);
            self.declarations.put(Op::Variable, &[&[ty, id, global.class as u32], &initializer]);
        } else if let Some(constant) = self.module.as_constant(value).cloned() {
            let (op, operands) = self.constant(value, &constant);
            self.declarations.put(op, &[&[ty, id], &operands]);
        }
        id
    }

    /// Declares a type once, after its parts, and returns its number.
    fn declare_type(&mut self, ty: TypeId) -> u32 {
        if self.declared.insert(ty.number()) {
            let (op, operands) = self.type_operands(ty);
            self.declarations.put(op, &[&[ty.number()], &operands]);
        }
        ty.number()
    }

    fn declare_values(&mut self, values: &[ValueId]) -> Vec<u32> {
        values.iter().map(|&value| self.declare_value(value)).collect()
    }

    fn constant(&mut self, id: ValueId, constant: &Constant) -> (Op, Vec<u32>) {
        let (bits, [number, yes, no]) = match *constant {
            Constant::Zero => return (Op::ConstantNull, Vec::new()),
            Constant::Composite(ref parts) => return (Op::ConstantComposite, self.declare_values(parts)),
            Constant::Derived(ref inst) => {
                let parts = self.declare_values(&inst.args);
                return match inst.op {
                    Op::CompositeConstruct => (Op::SpecConstantComposite, parts),
                    op => (Op::SpecConstantOp, [&[op as u32], &operands(inst, self.standard_functions)[2..]].concat()),
                };
            }
            Constant::IsSet(_) => (0, [Op::SpecConstantFalse; 3]),
            Constant::Scalar(bits) => (bits, [Op::Constant, Op::ConstantTrue, Op::ConstantFalse]),
            Constant::Override { id: spec_id, default } => {
                self.decorate_with(&[id.number()], Decoration::SpecId, Some(spec_id));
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

    fn type_operands(&mut self, id: TypeId) -> (Op, Vec<u32>) {
        let element = |encoder: &mut Self| encoder.declare_type(encoder.module.element(id, 0));
        match self.module.ty(id) {
            Type::Void => (Op::TypeVoid, Vec::new()),
            Type::Numeric(Scalar::Bool, 1) => (Op::TypeBool, Vec::new()),
            Type::Numeric(scalar, 1) if scalar.is_float() => (Op::TypeFloat, vec![8 * scalar.size()]),
            Type::Numeric(scalar, 1) => (Op::TypeInt, vec![8 * scalar.size(), scalar.is_signed().into()]),
            Type::Numeric(_, len) => (Op::TypeVector, vec![element(self), len]),
            Type::Matrix { columns, .. } => (Op::TypeMatrix, vec![element(self), columns]),
            Type::Array { len, stride, .. } => {
                self.decorate_with(&[id.number()], Decoration::ArrayStride, stride);
                let len = match len {
                    Length::Fixed(len) => self.module.uint(len),
                    Length::Constant(len) => len,
                    Length::Runtime => return (Op::TypeRuntimeArray, vec![element(self)]),
                };
                (Op::TypeArray, vec![element(self), self.declare_value(len)])
            }
            Type::Struct(_) => (Op::TypeStruct, self.structure(id)),
            Type::Pointer(class, pointee) => (Op::TypePointer, vec![class as u32, self.declare_type(pointee)]),
            Type::Image(image) => (Op::TypeImage, self.image(image)),
            Type::SampledImage(image) => (Op::TypeSampledImage, vec![self.declare_type(image)]),
            Type::Sampler => (Op::TypeSampler, Vec::new()),
            Type::AccelerationStructure => (Op::TypeAccelerationStructureKHR, Vec::new()),
            Type::RayQuery => (Op::TypeRayQueryKHR, Vec::new()),
            Type::Unsupported(_) => (Op::TypeStruct, Vec::new()),
        }
    }

    fn structure(&mut self, ty: TypeId) -> Vec<u32> {
        let (id, structure) = (ty.number(), self.module.structure(ty).clone());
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
        structure.members.iter().map(|member| self.declare_type(member.ty)).collect()
    }

    fn image(&mut self, image: Image) -> Vec<u32> {
        let texel = self.module.scalar(image.scalar);
        let texel = self.declare_type(texel);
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
