//! Arrays of resources, in wgpu's dialect.

use super::Printer;
use crate::compiler::ir::{ValueId, View};
use crate::compiler::model::{Count, Resource, ResourceKind, WgpuFeature};

/// The type of the variable, whose elements are of the type `element`.
pub(super) fn type_name(p: &mut Printer<'_>, variable: ValueId, resource: &Resource, element: &str) -> String {
    use WgpuFeature::*;
    let (needed, for_any_index): (&[_], _) = match resource.kind {
        ResourceKind::Buffer { .. } => {
            (&[BufferBindingArray, StorageResourceBindingArray], SampledTextureAndStorageBufferArrayNonUniformIndexing)
        }
        ResourceKind::StorageTexture { .. } => {
            (&[TextureBindingArray, StorageResourceBindingArray], StorageTextureArrayNonUniformIndexing)
        }
        ResourceKind::Texture { .. } | ResourceKind::Sampler(_) | ResourceKind::AccelerationStructure => {
            (&[TextureBindingArray], SampledTextureAndStorageBufferArrayNonUniformIndexing)
        }
    };
    for &feature in needed {
        p.enable_native(feature);
    }
    // naga decides by itself whether an index is uniform, so any that is not a constant may need this.
    let is_chosen_at_run_time = p.module.find(|inst| {
        matches!(inst.view(), View::AccessChain { base, indices: &[index, ..] } if base == variable && p.module.bits(index).is_none())
    });
    if is_chosen_at_run_time.is_some() {
        p.enable_native(for_any_index);
    }
    match resource.count {
        Count::Array(len) => format!("binding_array<{element}, {len}>"),
        Count::One | Count::Unsized => {
            p.enable_native(PartiallyBoundBindingArray);
            format!("binding_array<{element}>")
        }
    }
}
