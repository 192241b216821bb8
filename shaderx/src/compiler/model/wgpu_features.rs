//! What native wgpu has beyond WebGPU.

use serde::{Deserialize, Serialize};

macro_rules! wgpu_features {
    ($($variant:ident $name:literal)*) => {
        /// A feature that only native wgpu has. A shader can need one under the setting `wgsl-dialect = "wgpu"`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
        #[serde(rename_all = "kebab-case")]
        #[non_exhaustive]
        pub enum WgpuFeature {
            $(#[doc = concat!("`wgpu::Features::", $name, "`.")] $variant,)*
        }

        impl WgpuFeature {
            /// Its name among `wgpu::Features`.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

wgpu_features! {
    ShaderF64 "SHADER_F64"
    ShaderI16 "SHADER_I16"
    ShaderInt64 "SHADER_INT64"
    ShaderInt64AtomicMinMax "SHADER_INT64_ATOMIC_MIN_MAX"
    ShaderInt64AtomicAllOps "SHADER_INT64_ATOMIC_ALL_OPS"
    ShaderFloat32Atomic "SHADER_FLOAT32_ATOMIC"
    TextureAtomic "TEXTURE_ATOMIC"
    TextureBindingArray "TEXTURE_BINDING_ARRAY"
    BufferBindingArray "BUFFER_BINDING_ARRAY"
    StorageResourceBindingArray "STORAGE_RESOURCE_BINDING_ARRAY"
    PartiallyBoundBindingArray "PARTIALLY_BOUND_BINDING_ARRAY"
    SampledTextureAndStorageBufferArrayNonUniformIndexing "SAMPLED_TEXTURE_AND_STORAGE_BUFFER_ARRAY_NON_UNIFORM_INDEXING"
    StorageTextureArrayNonUniformIndexing "STORAGE_TEXTURE_ARRAY_NON_UNIFORM_INDEXING"
    UniformBufferBindingArrays "UNIFORM_BUFFER_BINDING_ARRAYS"
    ExperimentalRayQuery "EXPERIMENTAL_RAY_QUERY"
    VertexWritableStorage "VERTEX_WRITABLE_STORAGE"
    Multiview "MULTIVIEW"
    ShaderEarlyDepthTest "SHADER_EARLY_DEPTH_TEST"
    SubgroupBarrier "SUBGROUP_BARRIER"
    SubgroupVertex "SUBGROUP_VERTEX"
    ShaderBarycentrics "SHADER_BARYCENTRICS"
    ShaderDrawIndex "SHADER_DRAW_INDEX"
    MemoryDecorationCoherent "MEMORY_DECORATION_COHERENT"
    MemoryDecorationVolatile "MEMORY_DECORATION_VOLATILE"
    DebugPrintf "DEBUG_PRINTF"
}
