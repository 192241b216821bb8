//! What each of SPIR-V's capabilities takes on Vulkan 1.1, from the specification's appendix on SPIR-V.

use rspirv::spirv::Capability;

/// A name is empty where there is no need.
pub(super) struct Row {
    pub spirv_extension: &'static str,
    /// A device extension.
    pub extension: &'static str,
    /// A member of one of the `VkPhysicalDevice…Features` structs.
    pub feature: &'static str,
}

#[rustfmt::skip]
pub(super) fn row(capability: Capability) -> Row {
    use Capability::*;
    let core = |feature| ("", "", feature);
    let indexing = |feature| ("SPV_EXT_descriptor_indexing", "VK_EXT_descriptor_indexing", feature);
    let bytes = |feature| ("SPV_KHR_8bit_storage", "VK_KHR_8bit_storage", feature);
    let float_add = |feature| ("SPV_EXT_shader_atomic_float_add", "VK_EXT_shader_atomic_float", feature);
    let interlock = |feature| ("SPV_EXT_fragment_shader_interlock", "VK_EXT_fragment_shader_interlock", feature);
    let derivatives = |feature| ("SPV_NV_compute_shader_derivatives", "VK_NV_compute_shader_derivatives", feature);
    let (spirv_extension, extension, feature) = match capability {
        ClipDistance => core("shaderClipDistance"),
        CullDistance => core("shaderCullDistance"),
        DrawParameters => core("shaderDrawParameters"),
        Float64 => core("shaderFloat64"),
        Geometry => core("geometryShader"),
        GeometryPointSize | TessellationPointSize => core("shaderTessellationAndGeometryPointSize"),
        Tessellation => core("tessellationShader"),
        ImageCubeArray | SampledCubeArray => core("imageCubeArray"),
        ImageGatherExtended => core("shaderImageGatherExtended"),
        ImageMSArray | StorageImageMultisample => core("shaderStorageImageMultisample"),
        Int16 => core("shaderInt16"),
        Int64 => core("shaderInt64"),
        InterpolationFunction | SampleRateShading => core("sampleRateShading"),
        MinLod => core("shaderResourceMinLod"),
        MultiView => core("multiview"),
        MultiViewport => core("multiViewport"),
        SparseResidency => core("shaderResourceResidency"),
        StorageImageReadWithoutFormat => core("shaderStorageImageReadWithoutFormat"),
        StorageImageWriteWithoutFormat => core("shaderStorageImageWriteWithoutFormat"),

        StorageBuffer16BitAccess => core("storageBuffer16BitAccess"),
        UniformAndStorageBuffer16BitAccess => core("uniformAndStorageBuffer16BitAccess"),
        StoragePushConstant16 => core("storagePushConstant16"),
        StorageInputOutput16 => core("storageInputOutput16"),
        StorageBuffer8BitAccess => bytes("storageBuffer8BitAccess"),
        UniformAndStorageBuffer8BitAccess => bytes("uniformAndStorageBuffer8BitAccess"),
        StoragePushConstant8 => bytes("storagePushConstant8"),
        Float16 => ("", "VK_KHR_shader_float16_int8", "shaderFloat16"),
        Int8 => ("", "VK_KHR_shader_float16_int8", "shaderInt8"),

        SampledImageArrayDynamicIndexing => core("shaderSampledImageArrayDynamicIndexing"),
        StorageBufferArrayDynamicIndexing => core("shaderStorageBufferArrayDynamicIndexing"),
        StorageImageArrayDynamicIndexing => core("shaderStorageImageArrayDynamicIndexing"),
        UniformBufferArrayDynamicIndexing => core("shaderUniformBufferArrayDynamicIndexing"),
        InputAttachmentArrayDynamicIndexing => indexing("shaderInputAttachmentArrayDynamicIndexing"),
        StorageTexelBufferArrayDynamicIndexing => indexing("shaderStorageTexelBufferArrayDynamicIndexing"),
        UniformTexelBufferArrayDynamicIndexing => indexing("shaderUniformTexelBufferArrayDynamicIndexing"),
        InputAttachmentArrayNonUniformIndexing => indexing("shaderInputAttachmentArrayNonUniformIndexing"),
        SampledImageArrayNonUniformIndexing => indexing("shaderSampledImageArrayNonUniformIndexing"),
        StorageBufferArrayNonUniformIndexing => indexing("shaderStorageBufferArrayNonUniformIndexing"),
        StorageImageArrayNonUniformIndexing => indexing("shaderStorageImageArrayNonUniformIndexing"),
        StorageTexelBufferArrayNonUniformIndexing => indexing("shaderStorageTexelBufferArrayNonUniformIndexing"),
        UniformBufferArrayNonUniformIndexing => indexing("shaderUniformBufferArrayNonUniformIndexing"),
        UniformTexelBufferArrayNonUniformIndexing => indexing("shaderUniformTexelBufferArrayNonUniformIndexing"),
        RuntimeDescriptorArray => indexing("runtimeDescriptorArray"),
        ShaderNonUniform => indexing(""),

        // Their features depend on the memory.
        AtomicFloat32AddEXT | AtomicFloat64AddEXT => float_add(""),
        Int64Atomics => ("", "VK_KHR_shader_atomic_int64", ""),

        ComputeDerivativeGroupLinearKHR => derivatives("computeDerivativeGroupLinear"),
        ComputeDerivativeGroupQuadsKHR => derivatives("computeDerivativeGroupQuads"),
        DemoteToHelperInvocation =>
            ("SPV_EXT_demote_to_helper_invocation", "VK_EXT_shader_demote_to_helper_invocation", "shaderDemoteToHelperInvocation"),
        DotProduct | DotProductInputAll | DotProductInput4x8BitPacked =>
            ("SPV_KHR_integer_dot_product", "VK_KHR_shader_integer_dot_product", "shaderIntegerDotProduct"),
        FragmentBarycentricKHR =>
            ("SPV_KHR_fragment_shader_barycentric", "VK_KHR_fragment_shader_barycentric", "fragmentShaderBarycentric"),
        FragmentDensityEXT => ("SPV_EXT_fragment_invocation_density", "VK_EXT_fragment_density_map", "fragmentDensityMap"),
        FragmentFullyCoveredEXT => ("SPV_EXT_fragment_fully_covered", "VK_EXT_conservative_rasterization", ""),
        FragmentShaderPixelInterlockEXT => interlock("fragmentShaderPixelInterlock"),
        FragmentShaderSampleInterlockEXT => interlock("fragmentShaderSampleInterlock"),
        FragmentShadingRateKHR => ("SPV_KHR_fragment_shading_rate", "VK_KHR_fragment_shading_rate", "pipelineFragmentShadingRate"),
        IntegerFunctions2INTEL =>
            ("SPV_INTEL_shader_integer_functions2", "VK_INTEL_shader_integer_functions2", "shaderIntegerFunctions2"),
        PhysicalStorageBufferAddresses =>
            ("SPV_KHR_physical_storage_buffer", "VK_KHR_buffer_device_address", "bufferDeviceAddress"),
        MeshShadingEXT => ("SPV_EXT_mesh_shader", "VK_EXT_mesh_shader", "meshShader"),
        RayTracingKHR => ("SPV_KHR_ray_tracing", "VK_KHR_ray_tracing_pipeline", "rayTracingPipeline"),
        RayCullMaskKHR => ("SPV_KHR_ray_cull_mask", "VK_KHR_ray_tracing_maintenance1", "rayTracingMaintenance1"),
        RayTracingPositionFetchKHR =>
            ("SPV_KHR_ray_tracing_position_fetch", "VK_KHR_ray_tracing_position_fetch", "rayTracingPositionFetch"),
        RayQueryKHR => ("SPV_KHR_ray_query", "VK_KHR_ray_query", "rayQuery"),
        SampleMaskPostDepthCoverage => ("SPV_KHR_post_depth_coverage", "VK_EXT_post_depth_coverage", ""),
        ShaderViewportIndexLayerEXT => ("SPV_EXT_shader_viewport_index_layer", "VK_EXT_shader_viewport_index_layer", ""),
        StencilExportEXT => ("SPV_EXT_shader_stencil_export", "VK_EXT_shader_stencil_export", ""),

        // Every device has the rest, or says so in its subgroup properties.
        _ => core(""),
    };
    Row { spirv_extension, extension, feature }
}
