//! The parts of the compiler's `-reflection-json` that are read.

use serde::Deserialize;
use serde_json::Value;

use super::notes::{ATTRIBUTE, Note};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Reflection {
    pub parameters: Vec<Variable>,
    pub entry_points: Vec<EntryPoint>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct EntryPoint {
    pub name: String,
    pub stage: String,
    pub parameters: Vec<Variable>,
    pub result: Option<Variable>,
    pub user_attribs: Vec<Attribute>,
}

/// A parameter, a result or a field.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Variable {
    pub name: String,
    #[serde(rename = "type")]
    pub ty: Type,
    binding: Option<Binding>,
    bindings: Vec<Binding>,
    pub semantic_name: Option<String>,
    pub semantic_index: u32,
    pub user_attribs: Vec<Attribute>,
}

/// Where a variable starts in one kind of resource, counted from where what holds it starts.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Binding {
    kind: String,
    index: Value,
    space: Value,
    count: Value,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Type {
    pub kind: String,
    pub name: Option<String>,
    pub fields: Vec<Variable>,
    pub element_type: Option<Box<Type>>,
    pub result_type: Option<Box<Type>>,
    element_count: Value,
    pub row_count: u32,
    pub column_count: u32,
    pub scalar_type: Option<String>,
    pub base_shape: String,
    pub access: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Attribute {
    name: String,
    arguments: Vec<Value>,
}

/// The compiler writes a word where a number is unbounded or unknown.
fn number(value: &Value) -> Option<u32> {
    value.as_u64()?.try_into().ok()
}

impl Binding {
    pub fn index(&self) -> u32 {
        number(&self.index).unwrap_or(0)
    }

    pub fn space(&self) -> u32 {
        number(&self.space).unwrap_or(0)
    }

    pub fn count(&self) -> u32 {
        number(&self.count).unwrap_or(1)
    }
}

impl Variable {
    pub fn binding(&self, kind: &str) -> Option<&Binding> {
        self.binding.iter().chain(&self.bindings).find(|binding| binding.kind == kind)
    }

    /// The number of a note that is for this variable.
    pub fn note(&self, note: Note) -> Option<u32> {
        notes(&self.user_attribs, note).find(|&(name, _)| name.is_empty() || name == self.name).map(|(_, value)| value)
    }
}

/// The name and number of each note of one kind.
pub(super) fn notes(attributes: &[Attribute], note: Note) -> impl Iterator<Item = (&str, u32)> {
    attributes.iter().filter_map(move |attribute| match &attribute.arguments[..] {
        [key, name, value] if attribute.name == ATTRIBUTE && *key == note.key() => {
            Some((name.as_str()?, number(value).unwrap_or(u32::MAX)))
        }
        _ => None,
    })
}

impl Type {
    /// The length of an array or vector.
    pub fn len(&self) -> u32 {
        number(&self.element_count).unwrap_or(0)
    }

    /// The lengths of its arrays from the outermost, and the type inside them.
    pub fn without_arrays(&self) -> (Vec<u32>, &Self) {
        let (mut lens, mut ty) = (Vec::new(), self);
        while let ("array", Some(element)) = (ty.kind.as_str(), &ty.element_type) {
            lens.push(ty.len());
            ty = element;
        }
        (lens, ty)
    }

    /// The name of the scalar in a scalar, vector or matrix, or in an array of those.
    pub fn scalar(&self) -> Option<&str> {
        self.scalar_type.as_deref().or_else(|| self.element_type.as_ref()?.scalar())
    }
}
