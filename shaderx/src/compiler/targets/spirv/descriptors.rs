//! Puts each resource at the binding that linking gave it, and says what kind of descriptor it is.

use crate::compiler::ir::{Dim, Module, StorageClass, ValueId};
use crate::compiler::model::{Descriptor, Dimension, Resource, ResourceKind, Role};
use crate::compiler::passes::{Context, Result};
use crate::host::vulkan::DescriptorType;

pub(super) fn bind(module: &mut Module, context: &Context<'_>) -> Result {
    for variable in module.globals.clone() {
        let Some(resource) = context.resource(module, variable) else { continue };
        module.edit_global(variable, |global| {
            let is_bound = global.class != StorageClass::PushConstant;
            (global.set, global.binding) = (resource.set, is_bound.then_some(resource.binding));
        });
    }
    Ok(())
}

/// One for each resource that the module declares, used or not.
pub(super) fn of(module: &Module, context: &Context<'_>) -> Vec<Descriptor> {
    let interface = context.interface;
    let mut descriptors = Vec::new();
    for (index, resource) in interface.resources.iter().enumerate() {
        let is_own = resource.declared_in.iter().any(|&entry| interface.entry_points[entry].module == context.module);
        if is_own && resource.role == Role::Declared {
            let variable = module.globals.iter().copied().find(|&it| module.global(it).resource == Some(index));
            let has_sampler = interface.resources.get(index + 1).is_some_and(|next| next.role == Role::SplitSampler);
            descriptors.push(Descriptor { resource: index, kind: kind(module, resource, variable, has_sampler) });
        }
    }
    descriptors
}

fn kind(module: &Module, resource: &Resource, variable: Option<ValueId>, has_sampler: bool) -> DescriptorType {
    use DescriptorType::*;
    // The reflection calls these textures, which is what the other targets bind.
    let image = variable.and_then(|variable| module.image(module.type_of(variable)));
    match resource.kind {
        ResourceKind::Buffer { storage: None, dynamic_offset: false, .. } => UniformBuffer,
        ResourceKind::Buffer { storage: None, dynamic_offset: true, .. } => UniformBufferDynamic,
        ResourceKind::Buffer { storage: Some(_), dynamic_offset: false, .. } => StorageBuffer,
        ResourceKind::Buffer { storage: Some(_), dynamic_offset: true, .. } => StorageBufferDynamic,
        ResourceKind::Texture { dimension: Dimension::Buffer, .. } => UniformTexelBuffer,
        ResourceKind::Texture { .. } if image.is_some_and(|it| it.dim == Dim::DimSubpassData) => InputAttachment,
        ResourceKind::Texture { .. } if image.is_some_and(|it| it.storage) => StorageImage,
        ResourceKind::Texture { .. } if has_sampler => CombinedImageSampler,
        ResourceKind::Texture { .. } => SampledImage,
        ResourceKind::StorageTexture { dimension: Dimension::Buffer, .. } => StorageTexelBuffer,
        ResourceKind::StorageTexture { .. } => StorageImage,
        ResourceKind::Sampler(_) => Sampler,
        ResourceKind::AccelerationStructure => AccelerationStructure,
    }
}
