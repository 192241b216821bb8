//! Finds an entry point's attributes among those of another program, for the setting `vertex-layout`.

use rustc_hash::FxHashMap;
use shaderx::compiler::Diagnostic;
use shaderx::compiler::driver::{CollectVec, sort_by_key};
use shaderx::compiler::model::{EntryPoint, Varying};

use super::VertexSource;
use super::names::Names;
use super::types::shader_type;
use super::vertex::{Attribute, locations};

/// The vertex stage whose buffers another one reads.
pub struct Sharing<'a> {
    pub entry: &'a EntryPoint,
    /// The reader's location for each of that stage's that it reads.
    locations: FxHashMap<u32, u32>,
}

/// Of the source's stages that have all of `reader`'s attributes, the one with the most is taken.
pub fn find<'a>(reader: &EntryPoint, source: &'a VertexSource) -> Result<Sharing<'a>, Diagnostic> {
    let mut candidates = source.entry_points.iter().collect_vec();
    sort_by_key(&mut candidates, |entry| std::cmp::Reverse(entry.inputs.len()));
    let mut missing = None;
    for entry in candidates {
        match match_attributes(reader, entry) {
            Ok(locations) => return Ok(Sharing { entry, locations }),
            Err(input) => missing = missing.or(Some(input)),
        }
    }
    let path = &source.path;
    let Some(Varying { name, ty, location, .. }) = missing else {
        return Err(Diagnostic::new(format!("`vertex-layout` names `{path}`, which has no vertex stage")));
    };
    let ty = shader_type(ty);
    Err(Diagnostic::new(format!("the vertex layout of `{path}` has no attribute for `{name}: {ty}`")).help(format!(
        "give it the name and component type of one there, or the type of the one at location {location}"
    )))
}

/// An attribute is found by its name, or else by its location and type. The error is the first that is not.
fn match_attributes<'r>(reader: &'r EntryPoint, owner: &EntryPoint) -> Result<FxHashMap<u32, u32>, &'r Varying> {
    let is_namesake = |a: &Varying, b: &Varying| Names::default().snake(&a.name) == Names::default().snake(&b.name);
    let mut found = FxHashMap::default();
    for input in &reader.inputs {
        let by_name = owner.inputs.iter().find(|other| is_namesake(input, other));
        let by_place = owner.inputs.iter().find(|other| {
            (other.location, &other.ty) == (input.location, &input.ty)
                && !reader.inputs.iter().any(|own| is_namesake(own, other))
        });
        let other = by_name.or(by_place).ok_or(input)?;
        let ((scalar, _, count), (other_scalar, _, other_count)) = (locations(&input.ty), locations(&other.ty));
        if (scalar, count) != (other_scalar, other_count) {
            return Err(input);
        }
        found.extend((0..count).map(|index| (other.location + index, input.location + index)));
    }
    Ok(found)
}

impl Sharing<'_> {
    /// Those of a buffer's attributes that are read, at the reader's locations.
    pub fn attributes_in(&self, buffer: &[Attribute]) -> Vec<Attribute> {
        let moved = |attribute: &Attribute| {
            Some(Attribute { location: *self.locations.get(&attribute.location)?, ..*attribute })
        };
        buffer.iter().filter_map(moved).collect_vec()
    }
}
