//! What a module's instructions, and the types that they work on, ask of a device.

use rspirv::spirv::Capability::{self, *};
use rustc_hash::FxHashSet;

use super::Requirements;
use crate::compiler::ir::{
    Constant, Dim, Global, GroupOperation, ImageOp, Inst, Length, Module, Op, StorageClass, Type, TypeId, ValueId, View,
};
use crate::compiler::lists::{CollectVec, sort};
use crate::compiler::passes::{Context, Result};
use crate::compiler::spirv::capabilities_for;
use crate::compiler::targets::spirv::{decorations, older_forms};
use crate::layout::Scalar;

impl Requirements {
    pub(super) fn add_instructions(&mut self, module: &Module, context: &Context<'_>) -> Result {
        let mut types: FxHashSet<TypeId> = module.globals.iter().map(|&it| module.global(it).ty).collect();
        module.visit(|inst| {
            types.insert(inst.ty);
            types.extend(inst.args.iter().map(|&arg| module.type_of(arg)));
            self.add_instruction(module, inst);
            if let Some(array) = decorations::dynamically_indexed(module, inst) {
                self.add_indexing(module, module.global(array), decorations::may_index_non_uniformly(context));
            }
        });
        // The constants that are still computed by the driver: lengths of arrays and sizes of workgroups.
        let mut sizes = module.entry_points.iter().flat_map(|it| it.workgroup_size).flatten().collect_vec();
        for ty in types {
            module.find_in_type(ty, &mut |part| {
                self.add_type(part);
                if let Type::Array { len: Length::Constant(len), .. } = part {
                    sizes.push(len);
                }
                None::<()>
            });
        }
        sort(&mut sizes);
        sizes.into_iter().try_for_each(|size| self.add_size(module, context, size))
    }

    fn add_type(&mut self, ty: Type) {
        match ty {
            Type::Numeric(scalar, _) | Type::Matrix { scalar, .. } => self.add(match scalar {
                Scalar::I8 | Scalar::U8 => Int8,
                Scalar::I16 | Scalar::U16 => Int16,
                Scalar::I64 | Scalar::U64 => Int64,
                Scalar::F16 => Float16,
                Scalar::F64 => Float64,
                Scalar::Bool | Scalar::I32 | Scalar::U32 | Scalar::F32 => Shader,
            }),
            Type::AccelerationStructure if self.capabilities.contains(&RayTracingKHR) => {}
            Type::RayQuery | Type::AccelerationStructure => self.add(RayQueryKHR),
            _ => {}
        }
    }

    fn add_size(&mut self, module: &Module, context: &Context<'_>, size: ValueId) -> Result {
        self.add_type(module.kind(size));
        let Some(Constant::Derived(inst)) = module.as_constant(size) else { return Ok(()) };
        if module.shape(size).0.is_float() || matches!(inst.op, Op::ExtInst | Op::ConvertFToS | Op::ConvertFToU) {
            let feature = "a size that is computed from constants with floats or functions";
            return context.refuse(module, inst.line, feature, "compute it in the host, and set it as a constant");
        }
        if inst.op == Op::UConvert {
            self.add_version(4);
        }
        inst.args.iter().try_for_each(|&operand| self.add_size(module, context, operand))
    }

    fn add_instruction(&mut self, module: &Module, inst: &Inst) {
        match inst.view() {
            View::Subgroup { value, lane, operation, .. } => {
                let is_clustered = operation == Some(GroupOperation::ClusteredReduce);
                self.add(if is_clustered { GroupNonUniformClustered } else { capability_of(inst.op) });
                if value.is_some_and(|value| ![4, 0].contains(&width(module, value))) {
                    self.add_feature("shaderSubgroupExtendedTypes", "VK_KHR_shader_subgroup_extended_types");
                }
                if inst.op == Op::GroupNonUniformQuadBroadcast && lane.is_some_and(|lane| module.is_local(lane)) {
                    self.add_version(5);
                }
            }
            View::Atomic { pointer, .. } => self.add_atomic(module, inst.op, pointer),
            _ if inst.op == Op::ConvertUToPtr => {
                self.add(PhysicalStorageBufferAddresses);
                self.add_memory(module, StorageClass::PhysicalStorageBuffer, module.pointee(inst.result()));
            }
            _ if matches!(inst.op, Op::SDot | Op::UDot | Op::SUDot) => {
                self.add(DotProduct);
                self.add(if inst.literals.is_empty() { DotProductInputAll } else { DotProductInput4x8BitPacked });
            }
            _ if inst.op == Op::CopyLogical || older_forms::needs_later_select(module, inst) => self.add_version(4),
            _ if inst.interpolant().is_some() => self.add(InterpolationFunction),
            // The entry point says which kind of interlock it is.
            _ if matches!(inst.op, Op::BeginInvocationInterlockEXT | Op::EndInvocationInterlockEXT) => {}
            // The stage or the type has asked for these.
            _ if !inst.own_stages().is_empty() || inst.op == Op::ConvertUToAccelerationStructureKHR => {}
            _ => self.add(capability_of(inst.op)),
        }
        if let Some(op) = ImageOp::decode(inst) {
            if op.offset.is_some() || op.four_offsets.is_some() {
                self.add(ImageGatherExtended);
            }
            if op.offset.is_some() && !op.is_gather() {
                self.add_feature("maintenance8", "VK_KHR_maintenance8");
            }
            if op.min_lod.is_some() {
                self.add(MinLod);
            }
        }
    }

    fn add_atomic(&mut self, module: &Module, op: Op, pointer: ValueId) {
        const FLOATS: &str = "VK_EXT_shader_atomic_float";
        let is_shared = module.class_of(pointer) == Some(StorageClass::Workgroup);
        let is_texel = module.class_of(pointer) == Some(StorageClass::Image);
        let pick = |[buffer, shared, texel]: [&'static str; 3]| {
            if is_shared {
                shared
            } else if is_texel {
                texel
            } else {
                buffer
            }
        };
        match (module.numeric(module.pointee(pointer)).0, op == Op::AtomicFAddEXT) {
            (Scalar::I64 | Scalar::U64, _) => {
                self.add(Int64Atomics);
                self.add_feature(pick(["shaderBufferInt64Atomics", "shaderSharedInt64Atomics", ""]), "");
            }
            (Scalar::F32, true) => {
                self.add(AtomicFloat32AddEXT);
                let features =
                    ["shaderBufferFloat32AtomicAdd", "shaderSharedFloat32AtomicAdd", "shaderImageFloat32AtomicAdd"];
                self.add_feature(pick(features), FLOATS);
            }
            (Scalar::F32, false) => {
                let features =
                    ["shaderBufferFloat32Atomics", "shaderSharedFloat32Atomics", "shaderImageFloat32Atomics"];
                self.add_feature(pick(features), FLOATS);
            }
            (Scalar::F64, true) => {
                self.add(AtomicFloat64AddEXT);
                self.add_feature(pick(["shaderBufferFloat64AtomicAdd", "shaderSharedFloat64AtomicAdd", ""]), FLOATS);
            }
            (Scalar::F64, false) => {
                self.add_feature(pick(["shaderBufferFloat64Atomics", "shaderSharedFloat64Atomics", ""]), FLOATS);
            }
            _ => {}
        }
    }

    fn add_indexing(&mut self, module: &Module, array: &Global, is_non_uniform: bool) {
        let image = module.image(array.ty).map(|image| (image.dim, image.storage));
        let (dynamic, non_uniform) = match (array.class, image) {
            (StorageClass::Uniform, _) => (UniformBufferArrayDynamicIndexing, UniformBufferArrayNonUniformIndexing),
            (StorageClass::StorageBuffer, _) => {
                (StorageBufferArrayDynamicIndexing, StorageBufferArrayNonUniformIndexing)
            }
            (_, Some((Dim::DimSubpassData, _))) => {
                (InputAttachmentArrayDynamicIndexing, InputAttachmentArrayNonUniformIndexing)
            }
            (_, Some((Dim::DimBuffer, true))) => {
                (StorageTexelBufferArrayDynamicIndexing, StorageTexelBufferArrayNonUniformIndexing)
            }
            (_, Some((Dim::DimBuffer, false))) => {
                (UniformTexelBufferArrayDynamicIndexing, UniformTexelBufferArrayNonUniformIndexing)
            }
            (_, Some((_, true))) => (StorageImageArrayDynamicIndexing, StorageImageArrayNonUniformIndexing),
            _ => (SampledImageArrayDynamicIndexing, SampledImageArrayNonUniformIndexing),
        };
        self.add(dynamic);
        if is_non_uniform {
            self.add(non_uniform);
            self.add(ShaderNonUniform);
        }
    }
}

/// The bytes of each component. A boolean has none.
fn width(module: &Module, value: ValueId) -> u32 {
    let (scalar, _) = module.shape(value);
    if scalar == Scalar::Bool { 0 } else { scalar.size() }
}

/// The first of an opcode's capabilities that Vulkan has.
fn capability_of(op: Op) -> Capability {
    let is_for_vulkan = |it: &Capability| !matches!(it, Kernel | Addresses | Matrix);
    capabilities_for(op).iter().copied().find(is_for_vulkan).unwrap_or(Shader)
}
