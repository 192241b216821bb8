//! What a module's variables ask of a device.

use rspirv::spirv::Capability::{self, *};

use super::Requirements;
use crate::compiler::ir::{BuiltIn, Dim, Global, Image, Io, Length, Module, StorageClass, Type, TypeId};
use crate::compiler::model::{Access, Stage, StorageFormat};
use crate::compiler::passes::{Context, Result};
use crate::compiler::reflect::{self, Usage};
use crate::compiler::targets::spirv::{block_layout, decorations};

impl Requirements {
    pub(super) fn add_variables(&mut self, module: &Module, context: &Context<'_>) -> Result {
        for &variable in &module.globals {
            let global = module.global(variable);
            self.add_memory(module, global.class, module.innermost(global.ty));
            if global.is_resource() && matches!(module.ty(global.ty), Type::Array { len: Length::Runtime, .. }) {
                self.add(RuntimeDescriptorArray);
            }
            if let Some(image) = module.image(global.ty) {
                self.add_image(image, decorations::access(module, context, variable));
            }
        }
        let producers = module.producers();
        for entry in &module.entry_points {
            let (is_used, usage) = (module.used_from(entry.function), Usage::of(module, &producers, entry));
            for &variable in module.globals.iter().filter(|&&it| is_used[it] || entry.interface.contains(&it)) {
                let Global { io, .. } = module.global(variable);
                if io.is_block {
                    // A block of built-ins has them all, and only those in use count.
                    for leaf in reflect::leaves(module, variable)? {
                        if leaf.io.built_in.is_none() || usage.get(variable).is_some_and(|it| it.touches(&leaf.path)) {
                            self.add_io(&leaf.io, entry.stage);
                        } else if leaf.io.built_in == Some(BuiltIn::PrimitiveShadingRateKHR) {
                            // SPIR-V asks this of the mere declaration.
                            self.add(FragmentShadingRateKHR);
                        }
                    }
                }
                self.add_io(io, entry.stage);
                let is_written = decorations::access(module, context, variable).is_some_and(|it| it != Access::Read);
                match entry.stage {
                    Stage::Fragment if is_written => self.add_feature("fragmentStoresAndAtomics", ""),
                    Stage::Vertex | Stage::TessellationControl | Stage::TessellationEvaluation | Stage::Geometry
                        if is_written =>
                    {
                        self.add_feature("vertexPipelineStoresAndAtomics", "");
                    }
                    _ => {}
                }
            }
        }
        Ok(())
    }

    /// What it takes to have a value of this type in this kind of memory.
    pub(super) fn add_memory(&mut self, module: &Module, class: StorageClass, ty: TypeId) {
        let (for_16_bits, for_8_bits) = match class {
            StorageClass::Uniform => (UniformAndStorageBuffer16BitAccess, UniformAndStorageBuffer8BitAccess),
            StorageClass::PushConstant => (StoragePushConstant16, StoragePushConstant8),
            StorageClass::StorageBuffer | StorageClass::PhysicalStorageBuffer | StorageClass::ShaderRecordBufferKHR => {
                (StorageBuffer16BitAccess, StorageBuffer8BitAccess)
            }
            StorageClass::Input | StorageClass::Output => (StorageInputOutput16, Shader),
            _ => return,
        };
        for (bytes, capability) in [(2, for_16_bits), (1, for_8_bits)] {
            let has_width =
                |ty| matches!(ty, Type::Numeric(scalar, _) | Type::Matrix { scalar, .. } if scalar.size() == bytes);
            if module.contains_type(ty, has_width) {
                self.add(capability);
            }
        }
        if matches!(class, StorageClass::Input | StorageClass::Output) {
            return;
        }
        if !block_layout::is_aligned(module, ty, 1) {
            self.add_feature("scalarBlockLayout", "VK_EXT_scalar_block_layout");
        } else if class == StorageClass::Uniform && !block_layout::is_aligned(module, ty, block_layout::EXTENDED) {
            self.add_feature("uniformBufferStandardLayout", "VK_KHR_uniform_buffer_standard_layout");
        }
    }

    fn add_image(&mut self, image: Image, access: Option<Access>) {
        let either = |storage: Capability, sampled: Capability| if image.storage { storage } else { sampled };
        self.add(match image.dim {
            Dim::Dim1D => either(Image1D, Sampled1D),
            Dim::DimBuffer => either(ImageBuffer, SampledBuffer),
            Dim::DimCube if image.arrayed => either(ImageCubeArray, SampledCubeArray),
            Dim::DimSubpassData => InputAttachment,
            Dim::Dim2D | Dim::Dim3D | Dim::DimCube | Dim::DimRect | Dim::DimTileImageDataEXT => Shader,
        });
        if image.storage && image.multisampled {
            self.add(StorageImageMultisample);
            self.add(if image.arrayed { ImageMSArray } else { Shader });
        }
        // SPIR-V has no name for BGRA.
        match image.format.filter(|&format| format != StorageFormat::Bgra8Unorm) {
            Some(format) if is_extended(format) => self.add(StorageImageExtendedFormats),
            Some(_) => {}
            None => {
                if matches!(access, Some(Access::Read | Access::ReadWrite)) {
                    self.add(StorageImageReadWithoutFormat);
                }
                if matches!(access, Some(Access::Write | Access::ReadWrite)) {
                    self.add(StorageImageWriteWithoutFormat);
                }
            }
        }
    }

    fn add_io(&mut self, io: &Io, stage: Stage) {
        if io.interpolation.sample {
            self.add(SampleRateShading);
        }
        if io.is_per_vertex {
            self.add(FragmentBarycentricKHR);
        }
        if io.is_per_primitive {
            self.add(MeshShadingEXT);
        }
        if io.blend_source == Some(1) {
            self.add_feature("dualSrcBlend", "");
        }
        let Some(built_in) = io.built_in else { return };
        if built_in == BuiltIn::PrimitiveShadingRateKHR {
            self.add_feature("primitiveFragmentShadingRate", "VK_KHR_fragment_shading_rate");
        }
        self.add(match built_in {
            BuiltIn::ClipDistance => ClipDistance,
            BuiltIn::CullDistance => CullDistance,
            BuiltIn::SampleId | BuiltIn::SamplePosition => SampleRateShading,
            BuiltIn::BaseVertex | BuiltIn::BaseInstance | BuiltIn::DrawIndex => DrawParameters,
            BuiltIn::ViewIndex => MultiView,
            BuiltIn::DeviceIndex => DeviceGroup,
            BuiltIn::Layer | BuiltIn::ViewportIndex
                if matches!(stage, Stage::Vertex | Stage::TessellationEvaluation) =>
            {
                ShaderViewportIndexLayerEXT
            }
            BuiltIn::Layer | BuiltIn::PrimitiveId if stage == Stage::Fragment => Geometry,
            BuiltIn::PointSize => match stage {
                Stage::Geometry => GeometryPointSize,
                Stage::TessellationControl | Stage::TessellationEvaluation => TessellationPointSize,
                _ => Shader,
            },
            BuiltIn::CullMaskKHR => RayCullMaskKHR,
            BuiltIn::HitTriangleVertexPositionsKHR => RayTracingPositionFetchKHR,
            BuiltIn::ViewportIndex => MultiViewport,
            BuiltIn::FragStencilRefEXT => StencilExportEXT,
            BuiltIn::BaryCoordKHR | BuiltIn::BaryCoordNoPerspKHR => FragmentBarycentricKHR,
            BuiltIn::ShadingRateKHR | BuiltIn::PrimitiveShadingRateKHR => FragmentShadingRateKHR,
            BuiltIn::FragSizeEXT | BuiltIn::FragInvocationCountEXT => FragmentDensityEXT,
            BuiltIn::FullyCoveredEXT => FragmentFullyCoveredEXT,
            BuiltIn::SubgroupSize
            | BuiltIn::SubgroupLocalInvocationId
            | BuiltIn::SubgroupId
            | BuiltIn::NumSubgroups => GroupNonUniform,
            BuiltIn::SubgroupEqMask
            | BuiltIn::SubgroupGeMask
            | BuiltIn::SubgroupGtMask
            | BuiltIn::SubgroupLeMask
            | BuiltIn::SubgroupLtMask => GroupNonUniformBallot,
            _ => Shader,
        });
    }
}

fn is_extended(format: StorageFormat) -> bool {
    use StorageFormat::*;
    let is_basic = matches!(format, Rgba16Float | Rgba16Sint | Rgba16Uint)
        || ["r32", "rgba32", "rgba8"].iter().any(|channels| format.name().starts_with(channels));
    !is_basic
}
