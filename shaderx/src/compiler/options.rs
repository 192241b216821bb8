//! The choices that a shader's source cannot state.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};

use super::model::StorageFormat;
use crate::compiler::lists::CollectVec;

/// A language that shaderx writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Target {
    /// The WebGPU Shading Language.
    Wgsl,
    /// The Metal Shading Language.
    Msl,
    /// SPIR-V for Vulkan.
    Spirv,
}

impl Target {
    pub(crate) const ALL: &[Self] = &[Self::Wgsl, Self::Msl, Self::Spirv];

    /// All their names, for an error about what none of them can do.
    pub(crate) fn any() -> String {
        let mut names = Self::ALL.iter().map(Self::to_string).collect_vec();
        let last = names.pop().unwrap_or_default();
        format!("{} or {last}", names.join(", "))
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Wgsl => "WGSL",
            Self::Msl => "Metal",
            Self::Spirv => "SPIR-V",
        })
    }
}

/// Whose rules and limits the WGSL target's code must keep.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum WgslDialect {
    /// The standard's, so that every browser takes the code.
    #[default]
    Webgpu,
    /// Native wgpu's, which checks less and has extensions.
    Wgpu,
}

/// How one program is translated. Error messages call each field by its name in kebab-case.
///
/// ```
/// let mut options = shaderx::compiler::Options::default();
/// options.flip_y = true;
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Options {
    /// The languages to write.
    pub targets: BTreeSet<Target>,
    /// Whose rules and limits WGSL must keep.
    pub wgsl_dialect: WgslDialect,
    /// Negates clip-space Y in WGSL and Metal, whose Y points up where Vulkan's points down.
    pub flip_y: bool,
    /// Makes push constants WGSL immediates instead of a uniform buffer.
    pub immediates: bool,
    /// Drops a point size for WGSL, whose points are one pixel, instead of refusing it.
    pub drop_point_size: bool,
    /// Lets compilers rearrange `precise` arithmetic, which is faster than keeping it as written.
    pub drop_precise: bool,
    /// Says in the code which line of the source each statement comes from, for GPU debuggers.
    pub debug_info: bool,
    /// Reads subpass inputs from the colour attachments on Metal instead of from textures.
    pub framebuffer_fetch: bool,
    /// The descriptor sets that become Metal argument buffers.
    pub argument_buffers: BTreeSet<u32>,
    /// What is known about resources, by their name in the shader.
    pub resources: BTreeMap<String, ResourceOptions>,
    /// New defaults for specialization constants, by name or by id.
    pub constants: BTreeMap<String, f64>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            targets: [Target::Wgsl, Target::Msl].into(),
            wgsl_dialect: WgslDialect::Webgpu,
            flip_y: false,
            immediates: false,
            drop_point_size: false,
            drop_precise: false,
            debug_info: false,
            framebuffer_fetch: false,
            argument_buffers: BTreeSet::new(),
            resources: BTreeMap::new(),
            constants: BTreeMap::new(),
        }
    }
}

/// What the host knows about one resource.
///
/// It may gain fields, so end a literal with `..Default::default()`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct ResourceOptions {
    /// The texture has a depth format.
    pub depth: bool,
    /// The texture's format cannot be filtered, or the sampler does not filter.
    pub unfilterable: bool,
    /// The texture keeps the layout of a sampled one, although these shaders only load from it.
    pub filterable: bool,
    /// The format of a storage texture that is declared without one.
    pub format: Option<StorageFormat>,
    /// The most elements that an unsized array takes on wgpu. The default is 1000.
    pub count: Option<NonZeroU32>,
    /// The buffer is bound with a dynamic offset.
    pub dynamic_offset: bool,
}
