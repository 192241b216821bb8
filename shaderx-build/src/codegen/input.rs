//! What code generation is told about a program.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use shaderx::compiler::model::Program;

/// One translated program. Paths are relative to the package root, with `/` between their parts.
#[derive(Clone, Copy, Debug)]
pub struct ProgramInput<'a> {
    /// What `include_shader!` calls it, such as `shaders/lit`.
    pub path: &'a str,
    /// Its source files, in the order of [`Program::code`].
    pub files: &'a [String],
    /// The defines that it has variants for.
    pub defines: &'a [Define],
    /// One translation for each combination of the defines, the last define changing fastest.
    /// The first is the default. A program without defines has exactly one.
    pub variants: &'a [Program],
    /// Settings for its vertex attributes, by their name in the shader.
    pub attributes: &'a BTreeMap<String, AttributeSettings>,
    /// What hot reload needs to compile it again. It reaches the app as `Program::reload`.
    pub reload: Option<&'a str>,
}

/// A preprocessor definition that selects a variant.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Define {
    /// Its name in the shader.
    pub name: String,
    /// The names of its values. `None` makes it a boolean, off and then on.
    pub values: Option<Vec<String>>,
}

/// How the host stores one vertex attribute.
///
/// It may gain fields, so end a literal with `..Default::default()`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct AttributeSettings {
    /// A WebGPU vertex format such as `unorm8x4`, in place of the attribute's own type.
    pub format: Option<String>,
    /// It advances for each instance, not for each vertex.
    pub per_instance: bool,
    /// The name of its vertex buffer and of that buffer's struct, in place of `Vertex` or `Instance`.
    pub buffer: Option<String>,
}
