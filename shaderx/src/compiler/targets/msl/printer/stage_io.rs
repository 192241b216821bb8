//! The inputs and outputs of a stage, with their attributes.

use std::rc::Rc;

use super::Printer;
use crate::compiler::ir::{BuiltIn, DepthPromise, EntryPoint, Global, Interpolation, StorageClass, Type, ValueId};
use crate::compiler::model::Stage;
use crate::compiler::passes::capabilities::BuiltInUse;
use crate::compiler::targets::msl::capabilities;
use crate::compiler::text::join;

const MAX_ATTRIBUTES: u32 = 31;
const MAX_COLOR_ATTACHMENTS: u32 = 8;

/// An entry point's parameter, or a member of its input or output.
#[derive(Clone)]
pub(super) struct Slot {
    pub ty: Rc<str>,
    pub name: String,
    /// What goes between the double brackets.
    pub attribute: String,
    /// Its length if it is a C array, as clip distances are.
    pub len: Option<u32>,
}

impl Slot {
    pub fn new(ty: &str, name: String, attribute: &str) -> Self {
        Self { ty: ty.into(), name, attribute: attribute.to_owned(), len: None }
    }

    pub fn declaration(&self) -> String {
        let len = self.len.map(|len| format!(" [{len}]")).unwrap_or_default();
        join(&[&self.ty, " ", &self.name, " [[", &self.attribute, "]]", &len])
    }

    /// As the parameter of a plain function.
    pub fn without_attribute(&self) -> String {
        join(&[&self.ty, " ", &self.name])
    }
}

/// Returns its name. Metal allows no such struct without members.
pub(super) fn declare_struct(p: &mut Printer<'_>, wanted_name: &str, members: &[Slot]) -> Option<String> {
    if members.is_empty() {
        return None;
    }
    let name = p.names.global(wanted_name);
    p.structs.extend(["\nstruct ", &name, " {\n"]);
    for member in members {
        p.structs.extend(["    ", &member.declaration(), ";\n"]);
    }
    p.structs += "};\n";
    Some(name)
}

/// For a variable that one attribute stands for.
pub(super) fn slot(p: &mut Printer<'_>, entry: &EntryPoint, id: ValueId, name: String) -> Slot {
    let Global { class, ty, ref io, .. } = *p.module.global(id);
    let attribute = match io.built_in {
        Some(built_in) => {
            built_in_attribute(p, entry, BuiltInUse { stage: entry.stage, class, built_in }, io.invariant)
        }
        None => location_attribute(p, entry.stage, id),
    };
    let len = if matches!(p.module.ty(ty), Type::Array { .. }) { p.module.part_count(ty) } else { None };
    Slot { ty: p.type_name(p.module.innermost(ty)), name, attribute, len }
}

fn built_in_attribute(p: &mut Printer<'_>, entry: &EntryPoint, used: BuiltInUse, is_invariant: bool) -> String {
    let Some((name, version)) = capabilities::built_in(used) else { return p.unsupported(used.built_in).to_owned() };
    let (qualifier, version) = match used.built_in {
        BuiltIn::FragDepth => (depth_qualifier(entry.depth), version),
        BuiltIn::SampleMask if used.class == StorageClass::Input && entry.post_depth_coverage => {
            (", post_depth_coverage", (2, 3))
        }
        BuiltIn::Position if is_invariant => (", invariant", (2, 1)),
        BuiltIn::BaryCoordKHR => (", center_perspective", version),
        BuiltIn::BaryCoordNoPerspKHR => (", center_no_perspective", version),
        _ => ("", version),
    };
    p.require(version);
    p.dialect.has_invariant_position |= is_invariant;
    join(&[name, qualifier])
}

fn location_attribute(p: &mut Printer<'_>, stage: Stage, id: ValueId) -> String {
    let Global { class, ref io, .. } = *p.module.global(id);
    let location = io.location.unwrap_or(0);
    let (attribute, limit) = match (stage, class == StorageClass::Input) {
        (Stage::Vertex, true) => (format!("attribute({location})"), Some(MAX_ATTRIBUTES)),
        (Stage::Vertex, false) => (format!("user(locn{location})"), None),
        (Stage::Fragment, true) => (format!("user(locn{location}){}", interpolation(io.interpolation)), None),
        (Stage::Fragment, false) => {
            let source = io.blend_source.map(|source| format!(", index({source})")).unwrap_or_default();
            (format!("color({location}){source}"), Some(MAX_COLOR_ATTACHMENTS))
        }
        _ => unreachable!("the interface pass refuses a kernel's varyings"),
    };
    if let Some(limit) = limit.filter(|&limit| location >= limit) {
        p.line = p.module.declaration_line(id);
        let name = p.module.display_name(id);
        p.refuse(&format!("`{name}` at location {location}"), &format!("use a location below {limit}"));
    }
    attribute
}

fn depth_qualifier(promise: DepthPromise) -> &'static str {
    match promise {
        DepthPromise::Any => "(any)",
        DepthPromise::Greater => "(greater)",
        DepthPromise::Less => "(less)",
    }
}

fn interpolation(Interpolation { flat, linear, centroid, sample, either: _ }: Interpolation) -> String {
    let sampling = match (sample, centroid) {
        (true, _) => "sample",
        (false, true) => "centroid",
        (false, false) => "center",
    };
    match (flat, linear) {
        (true, _) => ", flat".to_owned(),
        (false, true) => format!(", {sampling}_no_perspective"),
        (false, false) if sampling == "center" => String::new(),
        (false, false) => format!(", {sampling}_perspective"),
    }
}
