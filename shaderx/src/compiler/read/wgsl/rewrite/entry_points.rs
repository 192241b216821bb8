//! The inputs and outputs of entry points.

use super::Names;
use crate::compiler::read::wgsl::syntax::{Function, Span, StatementKind, Tree, VariableId};
use crate::compiler::read::wgsl::text::Edit;

pub(super) fn edits(tree: &Tree, names: &mut Names, edits: &mut Vec<Edit>) {
    // The mode is only a promise.
    drop_second_argument(tree, "builtin", &[["frag_depth", "less"], ["frag_depth", "greater"]], edits);
    for function in &tree.functions {
        linear_indices(tree, function, names, edits);
    }
}

/// `first` is the default, but wgpu takes it to differ from the default in the other stage.
pub(super) fn drop_default_sampling(tree: &Tree, edits: &mut Vec<Edit>) {
    drop_second_argument(tree, "interpolate", &[["flat", "first"]], edits);
}

/// Leaves only the first of two arguments, in each attribute of this name that has one of these pairs.
fn drop_second_argument(tree: &Tree, name: &str, pairs: &[[&str; 2]], edits: &mut Vec<Edit>) {
    let of_variables = tree.variables().map(|variable| &tree[variable].attributes);
    for attributes in of_variables.chain(tree.functions.iter().map(|function| &function.result_attributes)) {
        if let Some(&[first, second]) = tree.attribute(attributes, name).map(|attribute| &attribute.arguments[..])
            && pairs.contains(&[tree.text_of(first), tree.text_of(second)])
        {
            edits.push(Edit::remove(Span::new(tree[first].span.end, tree[second].span.end)));
        }
    }
}

/// The member of a struct that is a built-in value.
fn built_in_member(tree: &Tree, members: &[VariableId], built_in: &str) -> Option<String> {
    let member = members.iter().find(|&&member| tree.built_in_value(&tree[member].attributes) == Some(built_in))?;
    Some(tree.name_of(*member).to_owned())
}

/// The text that reads a built-in value in an entry point, if one of its parameters has it.
fn built_in_input(tree: &Tree, function: &Function, built_in: &str) -> Option<String> {
    function.parameters.iter().find_map(|&parameter| {
        if tree.built_in_value(&tree[parameter].attributes) == Some(built_in) {
            return Some(tree.name_of(parameter).to_owned());
        }
        let member = built_in_member(tree, tree.members(tree[parameter].ty?), built_in)?;
        Some(format!("{}.{member}", tree.name_of(parameter)))
    })
}

/// Computes the parameters `global_invocation_index` and `workgroup_index` from the ids in three dimensions.
fn linear_indices(tree: &Tree, function: &Function, names: &mut Names, edits: &mut Vec<Edit>) {
    let Some(size) = tree.attribute(&function.attributes, "workgroup_size") else { return };
    let (mut parameters, mut indices) = (Vec::new(), Vec::new());
    for &parameter in &function.parameters {
        match tree.built_in_value(&tree[parameter].attributes) {
            Some("global_invocation_index") => indices.push((parameter, "global_invocation_id")),
            Some("workgroup_index") => indices.push((parameter, "workgroup_id")),
            _ => parameters.push(tree.text(tree[parameter].span).to_owned()),
        }
    }
    if indices.is_empty() {
        return;
    }
    let mut input = |built_in: &str| {
        built_in_input(tree, function, built_in).unwrap_or_else(|| {
            let name = names.fresh(built_in);
            parameters.push(format!("@builtin({built_in}) {name}: vec3<u32>"));
            name
        })
    };
    let (groups, mut body) = (input("num_workgroups"), String::new());
    for (parameter, built_in) in indices {
        let id = input(built_in);
        let [width, height] = [(0, 'x'), (1, 'y')].map(|(axis, letter)| match size.arguments.get(axis) {
            Some(&len) if built_in == "global_invocation_id" => {
                format!("{groups}.{letter} * u32({})", tree.text_of(len))
            }
            _ => format!("{groups}.{letter}"),
        });
        body += &format!(" let {} = {id}.x + {width} * ({id}.y + {height} * {id}.z);", tree.name_of(parameter));
    }
    edits.push(Edit::replace(function.parameter_list, parameters.join(", ")));
    edits.push(Edit::insert(function.body.span.start + 1, body));
}

/// What makes every vertex stage negate the Y of its position, in the order of the text.
///
/// ```text
/// before: return out;
/// after:  return flip_y(out);
/// ```
pub(in crate::compiler::read::wgsl) fn flip_y(tree: &Tree) -> Vec<Edit> {
    let (mut edits, mut helpers, mut names) = (Vec::new(), String::new(), Vec::new());
    for function in tree.functions.iter().filter(|function| tree.stage(function) == Some("vertex")) {
        let Some(result) = function.result else { continue };
        let member = built_in_member(tree, tree.members(result), "position");
        let (position, ty) = (member.map_or_else(String::new, |name| format!(".{name}")), tree.text_of(result));
        let mut name = format!("{}_flip_y", tree.text(function.name));
        while tree.code.contains(&name) || names.contains(&name) {
            name.push('_');
        }
        helpers += &format!(
            "\nfn {name}(output: {ty}) -> {ty} {{\n    var flipped = output;\n    \
             flipped{position}.y = -output{position}.y;\n    return flipped;\n}}\n"
        );
        function.body.visit(&mut |statement| {
            if let StatementKind::Return(Some(value)) = statement.kind {
                edits.push(Edit::insert(tree[value].span.start, format!(" {name}(")));
                edits.push(Edit::insert(tree[value].span.end, ")"));
            }
        });
        names.push(name);
    }
    edits.push(Edit::insert(tree.code.len(), helpers));
    edits
}
