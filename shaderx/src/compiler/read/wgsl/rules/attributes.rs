//! Each attribute belongs on some declarations only. naga passes over one that stands elsewhere.

use crate::compiler::read::wgsl::syntax::{Attribute, Fault, Tree, VariableKind};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Member,
    /// A parameter or the result of an entry point.
    Varying,
    GlobalVariable,
    Override,
    Function,
    Kernel,
    Other,
}

/// Where an attribute of the standard can stand, and that in words.
fn places(attribute: &str) -> Option<(&'static [Place], &'static str)> {
    use Place::*;
    Some(match attribute {
        "align" | "size" | "blend_src" => (&[Member], "a member of a struct"),
        "builtin" | "location" | "interpolate" | "invariant" => {
            (&[Member, Varying], "an input or output of an entry point")
        }
        "binding" | "group" => (&[GlobalVariable], "a resource"),
        "id" => (&[Override], "an override"),
        "must_use" | "vertex" | "fragment" | "compute" => (&[Function, Kernel], "a function"),
        "workgroup_size" => (&[Kernel], "a compute entry point"),
        _ => return None,
    })
}

pub(super) fn check(tree: &Tree) -> Result<(), Fault> {
    for &global in &tree.globals {
        let place = match tree[global].kind {
            VariableKind::Var => Place::GlobalVariable,
            VariableKind::Override => Place::Override,
            _ => Place::Other,
        };
        check_place(tree, &tree[global].attributes, place)?;
    }
    for &member in tree.structs.iter().flat_map(|structure| &structure.members) {
        check_place(tree, &tree[member].attributes, Place::Member)?;
    }
    for function in &tree.functions {
        let stage = tree.stage(function);
        check_place(
            tree,
            &function.attributes,
            if stage == Some("compute") { Place::Kernel } else { Place::Function },
        )?;
        let place = if stage.is_some() { Place::Varying } else { Place::Other };
        check_place(tree, &function.result_attributes, place)?;
        for &parameter in &function.parameters {
            check_place(tree, &tree[parameter].attributes, place)?;
        }
    }
    Ok(())
}

fn check_place(tree: &Tree, attributes: &[Attribute], place: Place) -> Result<(), Fault> {
    for attribute in attributes {
        let name = tree.text(attribute.name);
        if let Some((_, words)) = places(name).filter(|(places, _)| !places.contains(&place)) {
            return Err(Fault::new(attribute.span.start, format!("`@{name}` belongs on {words}")).help("remove it"));
        }
    }
    Ok(())
}
