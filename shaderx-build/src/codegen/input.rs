//! What code generation is told about a program.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use shaderx::compiler::model::{EntryPoint, Program};

use super::Comments;

/// One translated program. Paths are relative to the package root, with `/` between their parts.
#[derive(Clone, Copy, Debug)]
pub struct ProgramInput<'a> {
    /// What `include_shader!` calls it, such as `shaders/lit`.
    pub path: &'a str,
    /// Its source files, in the order of [`Program::code`].
    pub files: &'a [String],
    /// The variants that it has.
    pub selection: &'a Selection,
    /// One translation for each of those. A program without defines has exactly one.
    pub variants: &'a [Program],
    /// Settings for its vertex attributes, by their name in the shader or by that of their WGSL struct.
    pub attributes: &'a BTreeMap<String, AttributeSettings>,
    /// For each variant, the program whose vertex buffers it reads. It is empty if they are its own.
    pub vertex_sources: &'a [VertexSource],
    /// Settings for its structs.
    pub rust: &'a RustSettings,
    /// What its sources say of their structs' members.
    pub comments: &'a Comments,
    /// What hot reload needs to compile it again. It reaches the app as `Program::reload`.
    pub reload: Option<&'a str>,
}

impl<'a> ProgramInput<'a> {
    /// A program without variants, files or settings.
    pub fn plain(path: &'a str, program: &'a Program) -> Self {
        static SELECTION: Selection = Selection { defines: Vec::new(), choices: Vec::new(), is_partial: false };
        static ATTRIBUTES: BTreeMap<String, AttributeSettings> = BTreeMap::new();
        static RUST: RustSettings =
            RustSettings { types: BTreeMap::new(), derives: Vec::new(), vectors: Vectors::Arrays };
        static COMMENTS: Comments = Comments(Vec::new());
        Self {
            path,
            files: &[],
            selection: &SELECTION,
            variants: std::slice::from_ref(program),
            attributes: &ATTRIBUTES,
            vertex_sources: &[],
            rust: &RUST,
            comments: &COMMENTS,
            reload: None,
        }
    }
}

/// The settings that shape generated structs.
#[derive(Clone, Debug, Default)]
pub struct RustSettings {
    /// The path of the type that takes the place of each struct.
    pub types: BTreeMap<String, String>,
    /// The paths of further derive macros.
    pub derives: Vec<String>,
    /// What vectors are.
    pub vectors: Vectors,
}

/// The Rust types of the vectors in generated structs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Vectors {
    /// `[f32; 3]` and so on.
    #[default]
    Arrays,
    /// `glam`'s, wherever they have the shader's bytes.
    Glam,
    /// `mint`'s, likewise.
    Mint,
}

/// The program that the setting `vertex-layout` names.
#[derive(Clone, Debug, PartialEq)]
pub struct VertexSource {
    /// What `include_shader!` calls it.
    pub path: String,
    /// Its vertex stages.
    pub entry_points: Vec<EntryPoint>,
    /// Its settings for their attributes.
    pub attributes: BTreeMap<String, AttributeSettings>,
}

/// Which combinations of its defines a program is compiled for.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// The defines.
    pub defines: Vec<Define>,
    /// For each variant, which of its values each define has. The first is the default.
    pub choices: Vec<Vec<usize>>,
    /// The settings leave combinations out. Otherwise all are there, the last define changing fastest.
    pub is_partial: bool,
}

impl Selection {
    /// Names a variant by the defines that do not have their first value.
    pub fn label(&self, variant: usize) -> String {
        let mut words = Vec::new();
        for (define, &choice) in self.defines.iter().zip(&self.choices[variant]) {
            match &define.values {
                _ if choice == 0 => {}
                Some(values) => words.push(format!("{}={}", define.name, values[choice])),
                None => words.push(define.name.clone()),
            }
        }
        if words.is_empty() { "plain".to_owned() } else { words.join(" ") }
    }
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
