//! The optional features that a shader needs, of WebGPU and of native wgpu.

use std::collections::BTreeSet;

use naga::valid::{Capabilities, ValidationFlags, Validator};
use naga::{AddressSpace, Binding, BuiltIn, Expression, TypeInner};

use super::Source;
use super::syntax::Fault;
use super::validate::Valid;
use crate::compiler::lists::{CollectVec, sort_unique};
use crate::compiler::model::{WgpuFeature, WgslFeature};
use crate::compiler::{Diagnostic, Target};

/// The extensions of WebGPU. `subgroups` is found by its use, since naga has no directive for it.
const EXTENSIONS: [(&str, WgslFeature); 4] = [
    ("f16", WgslFeature::ShaderF16),
    ("clip_distances", WgslFeature::ClipDistances),
    ("dual_source_blending", WgslFeature::DualSourceBlending),
    ("primitive_index", WgslFeature::PrimitiveIndex),
];

/// naga's capabilities beyond WebGPU, each with the features that make wgpu allow it.
const WGPU_CAPABILITIES: [(Capabilities, &[WgpuFeature]); 25] = {
    use WgpuFeature::*;
    type C = Capabilities;
    [
        (C::FLOAT64, &[ShaderF64]),
        (C::SHADER_INT16, &[ShaderI16]),
        (C::SHADER_INT64, &[ShaderInt64]),
        // Before the next, which is enough for some shaders.
        (C::SHADER_INT64_ATOMIC_ALL_OPS, &[ShaderInt64AtomicAllOps]),
        (C::SHADER_INT64_ATOMIC_MIN_MAX, &[ShaderInt64AtomicMinMax]),
        (C::SHADER_FLOAT32_ATOMIC, &[ShaderFloat32Atomic]),
        (C::TEXTURE_ATOMIC, &[TextureAtomic]),
        (C::TEXTURE_AND_SAMPLER_BINDING_ARRAY, &[TextureBindingArray]),
        (C::BUFFER_BINDING_ARRAY, &[BufferBindingArray]),
        (C::STORAGE_TEXTURE_BINDING_ARRAY, &[TextureBindingArray, StorageResourceBindingArray]),
        (C::STORAGE_BUFFER_BINDING_ARRAY, &[BufferBindingArray, StorageResourceBindingArray]),
        (
            C::TEXTURE_AND_SAMPLER_BINDING_ARRAY_NON_UNIFORM_INDEXING,
            &[SampledTextureAndStorageBufferArrayNonUniformIndexing],
        ),
        (
            C::STORAGE_BUFFER_BINDING_ARRAY_NON_UNIFORM_INDEXING,
            &[SampledTextureAndStorageBufferArrayNonUniformIndexing],
        ),
        (C::STORAGE_TEXTURE_BINDING_ARRAY_NON_UNIFORM_INDEXING, &[StorageTextureArrayNonUniformIndexing]),
        (C::BUFFER_BINDING_ARRAY_NON_UNIFORM_INDEXING, &[UniformBufferBindingArrays]),
        (C::RAY_QUERY, &[ExperimentalRayQuery]),
        (C::MULTIVIEW, &[Multiview]),
        (C::EARLY_DEPTH_TEST, &[ShaderEarlyDepthTest]),
        (C::SUBGROUP_BARRIER, &[SubgroupBarrier]),
        (C::SUBGROUP_VERTEX_STAGE, &[SubgroupVertex]),
        (C::SHADER_BARYCENTRICS, &[ShaderBarycentrics]),
        (C::DRAW_INDEX, &[ShaderDrawIndex]),
        (C::MEMORY_DECORATION_COHERENT, &[MemoryDecorationCoherent]),
        (C::MEMORY_DECORATION_VOLATILE, &[MemoryDecorationVolatile]),
        (C::DEBUG_PRINTF, &[DebugPrintf]),
    ]
};

/// The extension that has `binding_array`.
pub(super) const BINDING_ARRAYS: &str = "wgpu_binding_array";

pub(super) struct Needs {
    pub features: Vec<WgslFeature>,
    /// The refusal of the first that only wgpu has.
    pub beyond_webgpu: Option<Diagnostic>,
}

pub(super) fn needs(Source { text, tree }: &Source, valid: &Valid) -> Needs {
    let (mut features, mut beyond) = (BTreeSet::new(), None);
    for span in tree.directive_names("enable") {
        match EXTENSIONS.iter().find(|(name, _)| *name == tree.text(span)) {
            Some(&(_, feature)) => _ = features.insert(feature),
            None => {
                // This directive may have been added, and then has no line of the user's.
                let first_use = valid.beyond_webgpu.filter(|_| tree.text(span) == BINDING_ARRAYS);
                beyond.get_or_insert((first_use.unwrap_or(span.start), format!("the extension `{}`", tree.text(span))));
            }
        }
    }
    if valid.module.global_variables.iter().any(|(_, variable)| variable.space == AddressSpace::Immediate) {
        features.insert(WgslFeature::Immediates);
    }
    if uses_subgroups(&valid.module) {
        features.insert(WgslFeature::Subgroups);
    }
    if let Some(offset) = valid.beyond_webgpu {
        let own = wgpu_features(&valid.module);
        let what = own.first().map_or_else(|| "what this line uses".to_owned(), |it| format!("wgpu's `{}`", it.name()));
        beyond.get_or_insert((offset, what));
        features.extend(own.into_iter().map(WgslFeature::Wgpu));
    }
    let beyond_webgpu = beyond.map(|(offset, what)| {
        let message = format!("{what} is not in WebGPU, and cannot be translated to {}", Target::Wgsl);
        text.explain(
            Fault::new(offset, message).help("do without it, or build only for Metal with the setting `targets`"),
        )
    });
    Needs { features: features.into_iter().collect_vec(), beyond_webgpu }
}

/// Takes away each capability in turn, and keeps those without which the module is not valid.
fn wgpu_features(module: &naga::Module) -> Vec<WgpuFeature> {
    let (mut allowed, mut needed) = (Capabilities::all(), Vec::new());
    for (capability, features) in WGPU_CAPABILITIES {
        match Validator::new(ValidationFlags::all(), allowed - capability).validate(module) {
            Ok(_) => allowed -= capability,
            Err(_) => needed.extend(features),
        }
    }
    sort_unique(&mut needed);
    needed
}

fn uses_subgroups(module: &naga::Module) -> bool {
    use BuiltIn::{NumSubgroups, SubgroupId, SubgroupInvocationId, SubgroupSize};
    let is_built_in = |binding: &Option<Binding>| {
        matches!(binding, Some(Binding::BuiltIn(NumSubgroups | SubgroupId | SubgroupSize | SubgroupInvocationId)))
    };
    let in_struct = |(_, ty): (_, &naga::Type)| matches!(&ty.inner, TypeInner::Struct { members, .. } if members.iter().any(|it| is_built_in(&it.binding)));
    let is_result = |(_, expression): (_, &Expression)| {
        matches!(expression, Expression::SubgroupBallotResult | Expression::SubgroupOperationResult { .. })
    };
    let functions = module.functions.iter().map(|(_, function)| function);
    let mut functions = functions.chain(module.entry_points.iter().map(|entry| &entry.function));
    module.types.iter().any(in_struct)
        || functions.any(|function| {
            function.arguments.iter().any(|it| is_built_in(&it.binding)) || function.expressions.iter().any(is_result)
        })
}
