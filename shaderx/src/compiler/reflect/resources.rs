//! The buffers, textures and samplers that a module declares.

use super::block_type;
use crate::compiler::Diagnostic;
use crate::compiler::input::Facts;
use crate::compiler::ir::{Dim, Global, Image, Module, StorageClass, Type, TypeId, ValueId, Wrapper};
use crate::compiler::model::{self, Access, Count, Dimension, ResourceKind, SampleType, SamplerKind};
use crate::layout::Scalar;

/// More than any device binds in one array.
const MAX_ARRAY_LENGTH: u32 = 1 << 20;

/// A resource as one module declares it. The linker refines its kind by how it is used.
#[derive(Clone, Debug)]
pub(crate) struct Declaration {
    pub variable: ValueId,
    pub name: String,
    /// The set and binding. Push constants have none.
    pub place: Option<(u32, u32)>,
    /// The user did not write that binding.
    pub has_implicit_binding: bool,
    pub kind: ResourceKind,
    pub count: Count,
    /// It is a texture that comes with its sampler.
    pub is_combined: bool,
    pub input_attachment: Option<u32>,
}

/// Every resource, used or not, but for blocks that hold nothing.
pub(crate) fn declarations(module: &Module, facts: &Facts) -> Result<Vec<Declaration>, Diagnostic> {
    let holds_data = |id: ValueId| {
        let global = module.global(id);
        global.is_resource() && !module.is_empty(global.ty) && !matches!(module.ty(global.ty), Type::Unsupported(_))
    };
    module.globals.iter().filter(|&&id| holds_data(id)).map(|&id| declaration(module, facts, id)).collect()
}

fn declaration(module: &Module, facts: &Facts, variable: ValueId) -> Result<Declaration, Diagnostic> {
    let global = module.global(variable);
    let refuse = |feature: &str, help: &str| module.refuse_everywhere(module.declaration_line(variable), feature, help);
    let unsupported = module.find_in_type(global.ty, &mut |ty| match ty {
        Type::Unsupported(feature) => Some(feature),
        _ => None,
    });
    if let Some(feature) = unsupported {
        return Err(refuse(feature, "use buffers and textures bound by set and binding"));
    }
    let inner = module.innermost(global.ty);
    let kind = match module.image(inner) {
        Some(image) => texture(image, global),
        None if global.is_buffer() => {
            let (mut ty, min_size) = block_type(module, facts, variable)?;
            if let (model::Type::Struct(block), Some(Wrapper::Buffer)) = (&mut ty, module.structure(inner).wrapper) {
                ty = block.members.remove(0).ty;
            }
            let min_size = global.min_size.unwrap_or(min_size);
            let access = if global.read_only { Access::Read } else { Access::ReadWrite };
            let storage = (global.class == StorageClass::StorageBuffer).then_some(access);
            ResourceKind::Buffer { storage, ty, min_size, dynamic_offset: false }
        }
        None if module.ty(inner) == Type::AccelerationStructure => ResourceKind::AccelerationStructure,
        None if global.is_comparison => ResourceKind::Sampler(SamplerKind::Comparison),
        None => ResourceKind::Sampler(SamplerKind::Filtering),
    };
    let name = match module.display_name(variable) {
        "" => format!("resource_{}_{}", global.set, global.binding.unwrap_or(0)),
        name => name.to_owned(),
    };
    let place = match (global.class, global.binding) {
        (StorageClass::PushConstant, _) => None,
        (_, Some(binding)) => Some((global.set, binding)),
        (_, None) => {
            let error = module.error(module.declaration_line(variable), format!("`{name}` has no binding"));
            return Err(error.help("give it one: `layout(binding = 0)`, or `register(t0)` in HLSL"));
        }
    };
    let too_long = || refuse(&format!("an array of more than {MAX_ARRAY_LENGTH} resources"), "make it unsized");
    Ok(Declaration {
        variable,
        name,
        place,
        has_implicit_binding: global.has_implicit_binding,
        kind,
        count: count(module, global.ty).ok_or_else(too_long)?,
        is_combined: matches!(module.ty(inner), Type::SampledImage(_)),
        input_attachment: global.input_attachment,
    })
}

fn count(module: &Module, ty: TypeId) -> Option<Count> {
    let Type::Array { element, .. } = module.ty(ty) else { return Some(Count::One) };
    match (module.part_count(ty), count(module, element)?) {
        (_, Count::Unsized) => None,
        (None, _) => Some(Count::Unsized),
        (Some(len), Count::One) => Some(len).filter(|&len| len <= MAX_ARRAY_LENGTH).map(Count::Array),
        (Some(len), Count::Array(inner)) => {
            len.checked_mul(inner).filter(|&len| len <= MAX_ARRAY_LENGTH).map(Count::Array)
        }
    }
}

fn texture(image: Image, global: &Global) -> ResourceKind {
    let dimension = match (image.dim, image.arrayed) {
        (Dim::DimBuffer, _) => Dimension::Buffer,
        (Dim::Dim3D, _) => Dimension::D3,
        (Dim::Dim1D, false) if image.storage || image.is_exact => Dimension::D1,
        (Dim::DimCube, _) if image.storage => Dimension::D2Array,
        (Dim::DimCube, false) => Dimension::Cube,
        (Dim::DimCube, true) => Dimension::CubeArray,
        (_, false) => Dimension::D2,
        (_, true) => Dimension::D2Array,
    };
    // No target can write one that has several samples, and reading it is fetching from it.
    if image.storage && !image.multisampled {
        let access = match (global.read_only, global.is_read_write) {
            (true, _) => Access::Read,
            (false, true) => Access::ReadWrite,
            (false, false) => Access::Write,
        };
        return ResourceKind::StorageTexture { dimension, format: image.format, scalar: image.scalar, access };
    }
    let sample = match image.scalar {
        Scalar::I32 => SampleType::Sint,
        Scalar::U32 => SampleType::Uint,
        _ if image.depth => SampleType::Depth,
        _ if image.multisampled || image.dim == Dim::DimSubpassData => SampleType::UnfilterableFloat,
        _ => SampleType::Float,
    };
    ResourceKind::Texture { dimension, sample, multisampled: image.multisampled }
}
