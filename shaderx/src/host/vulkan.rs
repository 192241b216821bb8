//! What a Vulkan host needs, as plain numbers that fit ash, vulkano and SDL alike.
//!
//! The module `vulkan` of each program is made of these.

use alloc::vec::Vec;
use core::ffi::CStr;

use super::{Constant, EntryPoint, Program, Stage, Value, VertexFormat};

/// What is added to a WGSL override's id for the constant that tells whether it is set. Vulkan has no such test.
#[doc(hidden)]
pub const IS_SET_ID_OFFSET: u32 = 1 << 16;

/// A SPIR-V module, and what it needs of a device.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Module {
    /// Its words, for `VkShaderModuleCreateInfo`.
    pub code: &'static [u32],
    /// The lowest version of Vulkan that takes it, as major and minor.
    pub vulkan_version: (u8, u8),
    /// The device extensions that it needs on that version.
    pub extensions: &'static [&'static CStr],
    /// The device features that it needs, as the members of Vulkan's feature structs are named.
    pub features: &'static [&'static str],
}

impl Module {
    /// The code for `SDL_GPUShaderCreateInfo` or a file.
    pub fn bytes(&self) -> &'static [u8] {
        bytemuck::cast_slice(self.code)
    }
}

/// One entry point, from [`Stage::spirv`] or [`Program::spirv`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Shader {
    /// The module that it is in.
    pub module: &'static Module,
    /// Its name there.
    pub entry_point: &'static CStr,
    /// Its `VkShaderStageFlagBits`.
    pub stage: u32,
    /// The descriptors of its pipeline, by rising set and binding.
    pub descriptors: &'static [Descriptor],
    /// The push constants of its pipeline: one range, or none.
    pub push_constants: &'static [PushConstantRange],
}

/// What the variants and stages of one pipeline have in common.
#[doc(hidden)]
#[derive(PartialEq, Eq)]
pub struct Pipeline {
    pub descriptors: &'static [Descriptor],
    pub push_constants: &'static [PushConstantRange],
    /// The name of each entry point of its program.
    pub entry_points: &'static [&'static CStr],
}

impl<W, M, const CLASS: usize> Stage<W, M, CLASS> {
    /// All that a Vulkan pipeline's stage is made from.
    ///
    /// # Panics
    /// If the setting `targets` leaves out SPIR-V. In a constant, that fails the build.
    pub const fn spirv(&self) -> Shader {
        self.shader_in(self.origin.variants[self.variant as usize][self.module].spirv)
    }

    const fn shader_in(&self, module: Option<&'static Module>) -> Shader {
        let (Some(module), Some(pipeline)) = (module, self.origin.vulkan) else {
            panic!("the shader has no SPIR-V: add \"spirv\" to the setting `targets`")
        };
        let Pipeline { descriptors, push_constants, entry_points } = *pipeline;
        Shader { module, entry_point: entry_points[self.index], stage: self.kind.vulkan(), descriptors, push_constants }
    }
}

impl Program {
    /// Like [`Stage::spirv`], with the new code after a hot reload.
    ///
    /// # Panics
    /// If the setting `targets` leaves out SPIR-V.
    pub const fn spirv(&self, stage: &EntryPoint) -> Shader {
        stage.shader_in(self.module_of(stage).spirv)
    }
}

/// The bytes of a file, aligned as words.
#[doc(hidden)]
#[repr(C, align(4))]
pub struct Aligned<Bytes: ?Sized = [u8]>(pub Bytes);

impl Aligned {
    pub const fn words(&self) -> &[u32] {
        // SAFETY: the bytes are aligned for words, and any four of them are one.
        unsafe { core::slice::from_raw_parts(self.0.as_ptr().cast(), self.0.len() / 4) }
    }
}

/// Generated code is in the user's edition, which may have no C strings.
#[doc(hidden)]
pub const fn c_str(with_nul: &str) -> &CStr {
    match CStr::from_bytes_until_nul(with_nul.as_bytes()) {
        Ok(text) => text,
        Err(_) => c"",
    }
}

/// A `VkDescriptorType`, which `as i32` gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "compiler-core", derive(serde::Serialize), serde(rename_all = "snake_case"))]
#[repr(i32)]
#[non_exhaustive]
pub enum DescriptorType {
    /// A sampler.
    Sampler = 0,
    /// A texture with its sampler.
    CombinedImageSampler = 1,
    /// A texture.
    SampledImage = 2,
    /// A storage texture.
    StorageImage = 3,
    /// A texel buffer that is only read.
    UniformTexelBuffer = 4,
    /// A texel buffer that may be written.
    StorageTexelBuffer = 5,
    /// A uniform buffer.
    UniformBuffer = 6,
    /// A storage buffer.
    StorageBuffer = 7,
    /// A uniform buffer with a dynamic offset.
    UniformBufferDynamic = 8,
    /// A storage buffer with a dynamic offset.
    StorageBufferDynamic = 9,
    /// A subpass input.
    InputAttachment = 10,
    /// An acceleration structure.
    AccelerationStructure = 1_000_150_000,
}

/// A `VkDescriptorSetLayoutBinding`, with its set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Descriptor {
    /// Its name in the shader.
    pub name: &'static str,
    /// Its descriptor set.
    pub set: u32,
    /// Its binding.
    pub binding: u32,
    /// What is bound.
    pub kind: DescriptorType,
    /// The length of an array, 1 for what is none, and 0 for an array whose length the host decides.
    pub count: u32,
    /// The `VkShaderStageFlags` of the stages that declare it.
    pub stages: u32,
}

/// A `VkPushConstantRange`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PushConstantRange {
    /// The `VkShaderStageFlags` of the stages that declare it.
    pub stages: u32,
    /// Its first byte.
    pub offset: u32,
    /// Its length in bytes.
    pub size: u32,
}

/// A `VkSpecializationMapEntry`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SpecializationEntry {
    /// The constant's id.
    pub id: u32,
    /// Where its value is in the data.
    pub offset: u32,
    /// The bytes of its value. A boolean has four.
    pub size: usize,
}

/// The contents of a `VkSpecializationInfo`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Specialization {
    /// One for each constant that is set.
    pub entries: Vec<SpecializationEntry>,
    /// Their values.
    pub data: Vec<u8>,
}

impl Specialization {
    /// `constants` are those of a program's `Overrides`. One without a value keeps its default.
    pub fn new(constants: &[Constant]) -> Self {
        let mut specialization = Self::default();
        for constant in constants {
            let Some(value) = constant.value else { continue };
            specialization.push(constant.id, value);
            // Vulkan ignores an id that a module lacks.
            let flag = constant.id.checked_add(IS_SET_ID_OFFSET);
            if let Some(flag) = flag.filter(|&flag| constants.iter().all(|other| other.id != flag)) {
                specialization.push(flag, Value::Bool(true));
            }
        }
        specialization
    }

    fn push(&mut self, id: u32, value: Value) {
        let value = if let Value::Bool(flag) = value { Value::U32(flag.into()) } else { value };
        let size = value.bytes().len();
        self.data.resize(self.data.len().next_multiple_of(size), 0);
        self.entries.push(SpecializationEntry { id, offset: self.data.len() as u32, size });
        self.data.extend(value.bytes());
    }
}

impl VertexFormat {
    /// Its `VkFormat`.
    #[rustfmt::skip]
    pub const fn vulkan(self) -> i32 {
        use VertexFormat::*;
        match self {
            Unorm8 => 9, Snorm8 => 10, Uint8 => 13, Sint8 => 14,
            Unorm8x2 => 16, Snorm8x2 => 17, Uint8x2 => 20, Sint8x2 => 21,
            Unorm8x4 => 37, Snorm8x4 => 38, Uint8x4 => 41, Sint8x4 => 42,
            Unorm8x4Bgra => 44, Unorm10_10_10_2 => 64,
            Unorm16 => 70, Snorm16 => 71, Uint16 => 74, Sint16 => 75, Float16 => 76,
            Unorm16x2 => 77, Snorm16x2 => 78, Uint16x2 => 81, Sint16x2 => 82, Float16x2 => 83,
            Unorm16x4 => 91, Snorm16x4 => 92, Uint16x4 => 95, Sint16x4 => 96, Float16x4 => 97,
            Uint32 => 98, Sint32 => 99, Float32 => 100,
            Uint32x2 => 101, Sint32x2 => 102, Float32x2 => 103,
            Uint32x3 => 104, Sint32x3 => 105, Float32x3 => 106,
            Uint32x4 => 107, Sint32x4 => 108, Float32x4 => 109,
        }
    }
}
