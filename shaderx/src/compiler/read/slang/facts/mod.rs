//! What HLSL or Slang source says and the compiler's SPIR-V does not, taken from its reflection.
//!
//! A `prebuilt` folder stores these types as JSON, so a later release must still read them.

mod resources;
mod varyings;

use serde::{Deserialize, Serialize};

pub(super) use self::varyings::built_in;
use super::notes::Note;
use super::probe;
use super::reflection::{Reflection, Type};
use crate::compiler::lists::CollectVec;
use crate::compiler::model::StorageFormat;
use crate::compiler::read::job::Packing;

/// What a system value's semantic gets in front, to reach the compiler as a plain one.
pub(super) const RENAMED_SEMANTIC: &str = "SHADERX_";

/// What the source of an HLSL or Slang binary declares.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Declarations {
    pub(super) is_hlsl: bool,
    pub(super) packing: Packing,
    /// The compiler was asked to keep every resource, and not only those that the probe reaches.
    pub(super) keeps_unused: bool,
    pub(super) resources: Vec<Resource>,
    pub(super) entry_points: Vec<EntryPoint>,
    /// The ids that the compiler chose for specialization constants.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) implicit_constant_ids: Vec<u32>,
    /// The names of the constants that the probe computes, by their numbers.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) constants: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Resource {
    /// The path to it, such as `material.albedo`, which is what the compiler calls its variable.
    pub path: String,
    pub kind: ResourceKind,
    /// The set and binding that the reflection gives it. Push constants have none.
    pub place: Option<(u32, u32)>,
    /// The set and binding to give it instead.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub moved_to: Option<(u32, u32)>,
    pub has_implicit_binding: bool,
    pub is_read_only: bool,
    /// For a storage texture, the format that DXC takes it to have unless the source states one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub default_format: Option<StorageFormat>,
    /// What the user calls it, if not by its path.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Its block or element.
    #[serde(default, skip_serializing_if = "Field::is_plain")]
    pub contents: Field,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum ResourceKind {
    /// A `ConstantBuffer` or `ParameterBlock`.
    Constants,
    /// A `cbuffer`, or the block of the global uniforms. Its type has no name of its own.
    Block,
    /// A `tbuffer`, which the compiler got as a `cbuffer`.
    TextureBlock,
    Structured,
    ByteAddress,
    Counter,
    /// A texture, sampler or acceleration structure.
    Handle,
}

/// A member of a struct in a buffer, if there is anything to say of it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Field {
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub offset: Option<u32>,
    /// The compiler stores it as `int`.
    pub is_bool: bool,
    /// Which of the probe's values it starts with.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub initial: Option<u32>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub fields: Vec<Field>,
}

impl Field {
    pub fn is_plain(&self) -> bool {
        self.offset.is_none() && !self.is_bool && self.initial.is_none() && self.fields.is_empty()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct EntryPoint {
    pub name: String,
    pub inputs: Vec<Varying>,
    pub outputs: Vec<Varying>,
    /// What its `uniform` parameters hold. `None` if it has none that are plain data.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub uniforms: Option<Field>,
}

/// An input or output that is not a struct, and that the compiler took for one of the user's.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Varying {
    /// The path to it from its parameter, or inside the result.
    pub path: String,
    /// The location that the compiler gave it.
    pub compiled_at: u32,
    pub shape: Shape,
    pub role: Role,
}

/// A varying's type, as its locations hold it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Shape {
    /// The compiler's name for the scalar.
    pub scalar: String,
    /// The components in one location.
    pub len: u32,
    /// The rows of an HLSL matrix.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rows: Option<u32>,
    /// From the outermost.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub array_lens: Vec<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Role {
    Located {
        location: u32,
        is_implicit: bool,
        semantic: Option<String>,
        blend_source: Option<u32>,
    },
    /// By its number in SPIR-V. Clip and cull distances are joined in the order of their `index`.
    BuiltIn {
        built_in: u32,
        index: u32,
    },
    /// This stage has no such built-in, but it shares a struct with a stage that does.
    Absent,
}

/// The structs that stand for these would not be laid out as DXC's are.
fn holds_thin_matrix(ty: &Type) -> bool {
    let mut parts =
        ty.fields.iter().map(|field| &field.ty).chain(ty.element_type.as_deref()).chain(ty.result_type.as_deref());
    matches!(ty.name.as_deref(), Some("shaderx_Row" | "shaderx_Column")) || parts.any(holds_thin_matrix)
}

/// The declarations, and the descriptor sets of the parameter blocks.
pub(super) fn of(
    reflection: &Reflection,
    is_hlsl: bool,
    packing: Packing,
    keeps_unused: bool,
    constants: Vec<String>,
) -> Result<(Declarations, Vec<u32>), String> {
    let (resources, block_sets) = resources::of(reflection, is_hlsl);
    let of_entry_points = reflection.entry_points.iter().flat_map(|entry| entry.parameters.iter().chain(&entry.result));
    if let Some(holder) = reflection.parameters.iter().chain(of_entry_points).find(|own| holds_thin_matrix(&own.ty)) {
        return Err(format!(
            "`{}` has a matrix of one row or one column, which only a local variable can be",
            holder.name
        ));
    }
    let mut entry_points = Vec::new();
    for entry in reflection.entry_points.iter().filter(|entry| entry.name != probe::ENTRY_POINT) {
        entry_points.push(EntryPoint {
            name: entry.name.clone(),
            inputs: varyings::of(entry, false, is_hlsl)?,
            outputs: varyings::of(entry, true, is_hlsl)?,
            uniforms: resources::loose_uniforms(&entry.parameters),
        });
    }
    let unnumbered = reflection.parameters.iter().filter(|parameter| parameter.note(Note::Bound).is_none());
    let implicit_constant_ids =
        unnumbered.filter_map(|own| Some(own.binding("specializationConstant")?.index())).collect_vec();
    Ok((
        Declarations { is_hlsl, packing, keeps_unused, resources, entry_points, implicit_constant_ids, constants },
        block_sets,
    ))
}
