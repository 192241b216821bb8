//! Warns of structs that have one name and different layouts in the programs of one folder.
//!
//! They stay separate Rust types, which is a surprise if they were meant to be one.

use std::collections::{BTreeMap, BTreeSet};

use shaderx::compiler::Diagnostic;
use shaderx::compiler::model::{Interface, ResourceKind, Role, Struct, Type};

use super::draft::{self, Draft, Record};
use super::names::Names;
use super::types::shader_type;

/// Starts a program's draft with a line for each of its structs: the name, a tab and the members.
pub fn note_layouts(interface: &Interface, draft: &mut Draft) {
    let mut lines = BTreeSet::new();
    for resource in &interface.resources {
        if let (ResourceKind::Buffer { ty, .. }, Role::Declared | Role::PushConstants) =
            (&resource.kind, &resource.role)
        {
            add_lines(ty, &mut lines);
        }
    }
    draft.layouts(&lines.into_iter().collect::<String>());
}

fn add_lines(ty: &Type, lines: &mut BTreeSet<String>) {
    match ty {
        Type::Scalar(_) | Type::Vector { .. } | Type::Matrix { .. } => {}
        Type::Array { element, .. } => add_lines(element, lines),
        Type::Struct(inner) => {
            if !GENERATED_NAMES.contains(&&*inner.name) {
                lines.insert(format!("{}\t{}\n", inner.name.escape_debug(), members(inner).escape_debug()));
            }
            for member in &inner.members {
                add_lines(&member.ty, lines);
            }
        }
    }
}

/// The blocks that a reader makes of loose uniforms, which the user has no way to name.
const GENERATED_NAMES: [&str; 3] = ["Global", "GlobalParams", "EntryPointParams"];

/// The padding at the end is left out, since structs that differ only there bind in each other's place.
fn members(structure: &Struct) -> String {
    let mut members = Vec::new();
    for member in &structure.members {
        let stride = match member.ty {
            Type::Array { stride, .. } | Type::Matrix { stride, .. } => format!(" with stride {stride}"),
            Type::Scalar(_) | Type::Vector { .. } | Type::Struct(_) => String::new(),
        };
        let name = Names::default().snake(&member.name);
        members.push(format!("{name}: {} at {}{stride}", shader_type(&member.ty), member.offset));
    }
    members.join(", ")
}

/// One warning for each name. `drafts` has the path and the draft of each program in a folder.
pub fn warnings(drafts: &[(&str, String)]) -> Vec<Diagnostic> {
    // For each name, the layouts that it has in each program.
    let mut by_name: BTreeMap<&str, BTreeMap<&str, Vec<&str>>> = BTreeMap::new();
    for (path, draft) in drafts {
        let Some(Record::Layouts(lines)) = draft::records(draft).next() else { continue };
        for (name, members) in lines.lines().filter_map(|line| line.split_once('\t')) {
            by_name.entry(name).or_default().entry(path).or_default().push(members);
        }
    }

    let mut warnings = Vec::new();
    for (name, programs) in &by_name {
        let Some((first, layouts)) = programs.first_key_value() else { continue };
        // One program may have a struct under two sets of rules, and another program only one of them.
        let mut others = programs.iter().filter(|(_, own)| !own.iter().any(|layout| layouts.contains(layout)));
        let Some((second, other_layouts)) = others.next() else { continue };
        let mut text = format!("`{name}` has different layouts in one folder, and so is more than one Rust type");
        for (path, members) in [(first, layouts[0]), (second, other_layouts[0])] {
            text += &format!("\n  in `{}`: {{ {members} }}", path.escape_debug());
        }
        if let more @ 1.. = others.count() {
            text += &format!("\n  and {more} more program(s) differ from the first");
        }
        warnings.push(Diagnostic::new(text).help("declare it alike, or give each a name of its own"));
    }
    warnings
}
