//! Finds the features that a module uses, and refuses the first that the target lacks. It changes nothing.
//!
//! The passes for textures, subgroups and barriers ask for the features that remain once they have
//! lowered what they can.

use super::capabilities::{Feature, Support};
use super::sample_shading::is_per_sample;
use super::{Context, Result};
use crate::compiler::ir::{
    BuiltIn, EntryPoint, Global, Inst, Interlock, Line, Module, Op, StorageClass, Type, ValueId,
};
use crate::compiler::model::{Count, Dimension, ResourceKind, SamplerKind, Stage};
use crate::compiler::reflect::{Usage, Use};
use crate::layout::Scalar;

pub(crate) fn check(module: &Module, context: &Context<'_>) -> Result {
    for entry in module.entry_points.iter().filter(|entry| !entry.stage.is_portable()) {
        if let Support::No(way_out) = (context.capabilities.support)(Feature::FurtherStage) {
            return context.refuse(module, module.line_of_entry_point(entry), &entry.stage.description(), way_out);
        }
    }
    if let Some(conversion) = module.find(|inst| inst.op == Op::ConvertUToAccelerationStructureKHR) {
        context.require(module, conversion.line, Feature::AccelerationStructureAddress)?;
    }
    if let Some(conversion) = module.find(|inst| matches!(inst.op, Op::ConvertUToPtr)) {
        context.require(module, conversion.line, Feature::DeviceAddress)?;
    }
    check_types(module, context)?;
    for (entry, usage) in module.entry_points.iter().zip(context.linked_usages) {
        for function in module.reachable(entry.function) {
            for block in &function.blocks {
                for inst in &block.insts {
                    check_instruction(module, context, entry, inst)?;
                }
            }
        }
        for (&variable, used) in &usage.0 {
            check_variable(module, context, entry, variable, used)?;
        }
        if let Some(line) = observer_of_early_tests(module, entry, usage) {
            context.require(module, line, Feature::ObservableEarlyTests)?;
        }
    }
    Ok(())
}

/// A type counts where an instruction first uses it.
fn check_types(module: &Module, context: &Context<'_>) -> Result {
    let is_lacking = |ty: Type| {
        matches!(ty, Type::Unsupported(_)) || feature_of_type(ty).is_some_and(|feature| !context.supports(feature))
    };
    if !module.type_ids().iter().any(|&ty| is_lacking(module.ty(ty))) {
        return Ok(());
    }
    let lacking_type = |inst: &Inst| {
        let mut types = inst.args.iter().map(|&arg| module.type_of(arg)).chain([inst.ty]);
        types.find_map(|ty| module.find_in_type(ty, &mut |ty| is_lacking(ty).then_some(ty)))
    };
    let Some(inst) = module.find(|inst| lacking_type(inst).is_some()) else { return Ok(()) };
    if let Some(Type::Unsupported(feature)) = lacking_type(inst) {
        return context.refuse(module, inst.line, feature, "use buffers and textures bound by set and binding");
    }
    match lacking_type(inst).and_then(feature_of_type) {
        Some(feature) => context.require(module, inst.line, feature),
        None => Ok(()),
    }
}

fn feature_of_type(ty: Type) -> Option<Feature> {
    match ty {
        Type::Numeric(Scalar::F64, _) | Type::Matrix { scalar: Scalar::F64, .. } => Some(Feature::Float64),
        Type::Numeric(scalar, _) if scalar.is_integer() && scalar.size() != 4 => Some(Feature::IntegerOfOtherWidth),
        Type::RayQuery | Type::AccelerationStructure => Some(Feature::RayQuery),
        _ => None,
    }
}

fn check_instruction(module: &Module, context: &Context<'_>, entry: &EntryPoint, inst: &Inst) -> Result {
    let require = |feature| context.require(module, inst.line, feature);
    let refuse = |what, way_out| context.refuse(module, inst.line, what, way_out);
    match inst.op {
        Op::Kill | Op::DemoteToHelperInvocation | Op::IsHelperInvocationEXT if entry.stage != Stage::Fragment => {
            refuse("discarding outside the fragment stage", "return instead")
        }
        _ if !inst.own_stages().is_empty() && !inst.own_stages().contains(&entry.stage) => {
            Err(module.invalid(inst.line, format_args!("Op{:?} is in {}", inst.op, entry.stage.description())))
        }
        Op::ControlBarrier if !entry.stage.has_workgroups() && entry.stage != Stage::TessellationControl => {
            refuse("a barrier outside the compute stage", "remove it")
        }
        Op::BeginInvocationInterlockEXT => {
            require(Feature::Interlock)?;
            if entry.interlock.is_some() && entry.stage == Stage::Fragment {
                return Ok(());
            }
            refuse("a critical section without an interlock mode", "declare `layout(pixel_interlock_ordered) in;`")
        }
        Op::IsHelperInvocationEXT => require(Feature::HelperInvocationQuery),
        Op::ConvertUToPtr if entry.interlock.is_some() => require(Feature::DeviceAddressUnderInterlock),
        Op::ImageSparseTexelsResident => require(Feature::SparseResidency),
        Op::ImageTexelPointer => require(Feature::TextureAtomic),
        Op::ImageQueryLod if !context.supports(Feature::LodQuery) => require(Feature::LodQuery),
        Op::ImageQueryLod if entry.derivative_groups.is_some() => require(Feature::LodQueryInKernel),
        Op::ExtInst if inst.interpolant().is_some() && entry.stage != Stage::Fragment => {
            refuse("interpolation outside the fragment stage", "read the input itself")
        }
        Op::ExtInst if inst.interpolant().is_some() => require(Feature::InterpolationAtPoint),
        _ if inst.takes_derivatives() && entry.derivative_groups.is_some() => require(Feature::DerivativeInKernel),
        _ if inst.takes_derivatives() && entry.stage != Stage::Fragment => {
            require(Feature::DerivativeOutsideFragmentStage)
        }
        _ if inst.is_subgroup() && entry.stage == Stage::Vertex => require(Feature::SubgroupInVertexStage),
        _ if inst.is_atomic() => {
            let [pointer] = inst.operands();
            match (module.numeric(module.pointee(pointer)).0, module.class_of(pointer)) {
                (Scalar::I32 | Scalar::U32, _) => Ok(()),
                (Scalar::F32, Some(StorageClass::StorageBuffer | StorageClass::PhysicalStorageBuffer)) => {
                    require(Feature::FloatAtomicInBuffer)
                }
                _ => require(Feature::OtherAtomic),
            }
        }
        _ => Ok(()),
    }
}

fn check_variable(module: &Module, context: &Context<'_>, entry: &EntryPoint, variable: ValueId, used: &Use) -> Result {
    let require = |feature| context.require(module, used.line, feature);
    let Global { class, ref io, .. } = *module.global(variable);
    if class == StorageClass::Workgroup && !entry.stage.has_workgroups() {
        return context.refuse(module, used.line, "workgroup memory outside the compute stage", "use a storage buffer");
    }
    if entry.post_depth_coverage && io.built_in == Some(BuiltIn::SampleMask) {
        require(Feature::PostDepthCoverage)?;
    }
    if module.any_io(variable, |io| io.is_per_primitive) {
        require(Feature::PerPrimitiveInput)?;
    }
    let is_of_portable_stage = module.global(variable).is_resource()
        || matches!(
            class,
            StorageClass::Input | StorageClass::Output | StorageClass::Private | StorageClass::Workgroup
        );
    if entry.stage.is_portable() && !is_of_portable_stage {
        return Err(module.invalid(used.line, format_args!("{} has {class:?} storage", entry.stage.description())));
    }
    if io.vertex.is_some() {
        require(Feature::PerVertexInput)?;
    }
    if is_per_sample(io) && entry.interlock == Some(Interlock::Pixel) {
        require(Feature::PixelInterlockPerSample)?;
    }
    let Some(resource) = context.resource(module, variable) else { return Ok(()) };
    if used.written && module.image(module.type_of(variable)).is_some_and(|image| image.multisampled) {
        require(Feature::MultisampledStorage)?;
    }
    if resource.count == Count::Unsized {
        require(Feature::UnsizedResourceArray)?;
    }
    match resource.kind {
        ResourceKind::Texture { dimension: Dimension::Buffer, .. }
        | ResourceKind::StorageTexture { dimension: Dimension::Buffer, .. } => require(Feature::TexelBuffer)?,
        ResourceKind::Texture { dimension: Dimension::D2Array, multisampled: true, .. } => {
            require(Feature::MultisampledArray)?
        }
        ResourceKind::Sampler(SamplerKind::Comparison) if !used.samples.is_empty() => {
            require(Feature::SamplerWithAndWithoutComparison)?;
        }
        _ => {}
    }
    if resource.kind.is_writable() && entry.stage == Stage::Vertex {
        require(Feature::VertexStageStores)?;
    }
    Ok(())
}

/// The first line whose effect shows whether the tests ran early. Without one, they need not.
fn observer_of_early_tests(module: &Module, entry: &EntryPoint, usage: &Usage) -> Option<Line> {
    if !entry.early_fragment_tests {
        return None;
    }
    for (&variable, used) in &usage.0 {
        let global = module.global(variable);
        let feeds_the_tests = matches!(global.io.built_in, Some(BuiltIn::FragDepth | BuiltIn::SampleMask));
        if used.written && (global.is_resource() || feeds_the_tests) {
            return Some(used.line);
        }
    }
    Some(module.find(|inst| matches!(inst.op, Op::Kill | Op::DemoteToHelperInvocation))?.line)
}
