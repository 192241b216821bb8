use serde::{Deserialize, Serialize};

use super::{Stage, Type};

/// Two entry points that make a render pipeline: the fragment stage reads only what the vertex
/// stage writes, and they have no two resources at one binding. A tessellation or geometry stage of
/// the program may come between them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Pair {
    /// The vertex stage, as an index into [`Interface::entry_points`](super::Interface::entry_points).
    pub vertex: usize,
    /// The fragment stage, likewise.
    pub fragment: usize,
}

/// A function that a pipeline can start in.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct EntryPoint {
    /// Its name in the source.
    pub name: String,
    /// Its name in the WGSL.
    pub wgsl_name: String,
    /// Its name in the Metal code, where `main` is not allowed.
    pub msl_name: String,
    /// Its stage.
    pub stage: Stage,
    /// Its module, as an index into [`Program::code`](super::Program::code).
    pub module: usize,
    /// A compute stage's workgroup size, with overrides at their defaults.
    pub workgroup_size: Option<[u32; 3]>,
    /// For each dimension of the workgroup size, the id of the override that sets it.
    pub workgroup_size_overrides: [Option<u32>; 3],
    /// Its vertex attributes or fragment inputs, by location. Built-ins are not listed.
    pub inputs: Vec<Varying>,
    /// Its outputs, by location. Built-ins are not listed.
    pub outputs: Vec<Varying>,
}

/// An input or output. Blocks and structs are listed member by member.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Varying {
    /// Its name in the source.
    pub name: String,
    /// Its first location. Each matrix column and array element takes one.
    pub location: u32,
    /// Its first component. Vertex attributes are widened to start at 0, one for each location.
    pub component: u32,
    /// Which source of a dual-source blend it is.
    pub blend_source: Option<u32>,
    /// A scalar, vector or matrix, or an array of them, tightly packed.
    #[serde(rename = "type")]
    pub ty: Type,
    /// Whether the shader reads or writes it.
    pub active: bool,
    /// The struct that a WGSL entry point takes it in, if any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input_struct: Option<String>,
}
