//! A pipeline's layout in WebGPU's terms, for any host.

use super::{Access, Dimension, SampleType, SamplerKind, Stages, StorageFormat};

/// All that a WebGPU host must know of a pipeline beyond its code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PipelineLayout {
    /// The descriptor sets that have bindings, by rising number.
    pub sets: &'static [Set],
    /// What its code asks of a device.
    pub needs: Needs,
}

/// The layout of one descriptor set, or bind group: `SET` in a generated `setN` module.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Set {
    /// Its number, as in `@group(n)`.
    pub number: u32,
    /// Its bindings. An array of resources has one for each element, unless it is a `binding_array`.
    pub bindings: &'static [Binding],
}

impl Set {
    /// The first binding of the resource that has this name in the shader.
    pub const fn binding(&self, name: &str) -> Option<&'static Binding> {
        let mut index = 0;
        while index < self.bindings.len() {
            if super::same_text(self.bindings[index].name, name) {
                return Some(&self.bindings[index]);
            }
            index += 1;
        }
        None
    }
}

/// One entry of a bind group layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Binding {
    /// The name of its resource in the shader.
    pub name: &'static str,
    /// Its number, as in `@binding(n)`.
    pub number: u32,
    /// The stages that may use it.
    pub visibility: Stages,
    /// What is bound.
    pub kind: BindingKind,
    /// The length of a `binding_array`.
    pub array_len: Option<u32>,
}

impl Binding {
    #[doc(hidden)]
    pub const fn new(name: &'static str, number: u32, visibility: Stages, kind: BindingKind) -> Self {
        Self { name, number, visibility, kind, array_len: None }
    }

    #[doc(hidden)]
    #[must_use]
    pub const fn array(self, len: u32) -> Self {
        Self { array_len: Some(len), ..self }
    }

    /// The least size that may be bound, if it is a buffer.
    pub const fn min_size(&self) -> Option<u64> {
        match self.kind {
            BindingKind::UniformBuffer { min_size, .. } | BindingKind::StorageBuffer { min_size, .. } => Some(min_size),
            _ => None,
        }
    }

    /// Whether it is a buffer that is bound with a dynamic offset.
    pub const fn has_dynamic_offset(&self) -> bool {
        matches!(
            self.kind,
            BindingKind::UniformBuffer { dynamic_offset: true, .. }
                | BindingKind::StorageBuffer { dynamic_offset: true, .. }
        )
    }
}

/// What a [`Binding`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BindingKind {
    /// A uniform buffer.
    UniformBuffer {
        /// The least size that may be bound.
        min_size: u64,
        /// Whether it is bound with a dynamic offset.
        dynamic_offset: bool,
    },
    /// A storage buffer.
    StorageBuffer {
        /// The least size that may be bound, with one element of a runtime-sized array.
        min_size: u64,
        /// Whether it is bound with a dynamic offset.
        dynamic_offset: bool,
        /// Whether shaders only read it.
        read_only: bool,
        /// Whether a shader asks for the length of its runtime-sized array, which follows from the size that is bound.
        is_measured: bool,
    },
    /// A texture that is sampled or loaded from.
    Texture {
        /// The view to bind.
        dimension: Dimension,
        /// What its texels are.
        sample: SampleType,
        /// Whether it has several samples for each texel.
        multisampled: bool,
    },
    /// A storage texture.
    StorageTexture {
        /// The view to bind.
        dimension: Dimension,
        /// Its format.
        format: StorageFormat,
        /// How it is used.
        access: Access,
    },
    /// A storage texture with wgpu's access `atomic`.
    AtomicTexture {
        /// The view to bind.
        dimension: Dimension,
        /// Its format.
        format: StorageFormat,
    },
    /// A sampler.
    Sampler(SamplerKind),
    /// A `texture_external`.
    ExternalTexture,
    /// wgpu's `acceleration_structure`.
    AccelerationStructure,
}

/// The features and limits that a pipeline's code needs, whichever of its entry points are chosen.
///
/// The limits on bindings follow from the [`Set`]s.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Needs {
    /// The optional features, by their names in WebGPU, such as `shader-f16`.
    pub features: &'static [&'static str],
    /// The same by their names among `wgpu::Features`, with those that only native wgpu has.
    pub wgpu_features: &'static [&'static str],
    /// The bytes of push constants, if they are immediates.
    pub immediate_size: u32,
    /// One more than the highest location of a vertex attribute.
    pub vertex_attributes: u32,
    /// The number of vertex buffers.
    pub vertex_buffers: u32,
    /// The longest stride among them.
    pub vertex_stride: u32,
    /// What `maxInterStageShaderVariables` must be.
    pub inter_stage_variables: u32,
    /// One more than the highest location of a colour output.
    pub color_attachments: u32,
    /// The workgroup size along each axis, with overrides at their defaults.
    pub workgroup_size: [u32; 3],
    /// The invocations of a workgroup, likewise.
    pub workgroup_invocations: u32,
    /// The bytes of workgroup memory, likewise.
    pub workgroup_storage: u32,
}

impl Needs {
    /// Nothing.
    pub const NONE: Self = Self {
        features: &[],
        wgpu_features: &[],
        immediate_size: 0,
        vertex_attributes: 0,
        vertex_buffers: 0,
        vertex_stride: 0,
        inter_stage_variables: 0,
        color_attachments: 0,
        workgroup_size: [0; 3],
        workgroup_invocations: 0,
        workgroup_storage: 0,
    };
}

/// Says that a buffer which holds `Self` binds where a shader expects a `T`.
///
/// Beyond the type itself, that goes for a block and the one struct or array that it wraps, and for
/// two structs that differ only in the padding at their end.
#[diagnostic::on_unimplemented(
    message = "the buffer holds `{Self}`, but the shader expects `{T}`",
    note = "programs share their types within one `include_shader!` of a folder, or through the setting `types`"
)]
pub trait BindsAs<T: ?Sized> {}

impl<T: ?Sized> BindsAs<T> for T {}
