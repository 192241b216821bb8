//! Valid WGSL that wgpu cannot load, and that no rewriting mends. naga's own messages call it invalid.

use super::evaluate::{Constants, Value, swizzle};
use super::syntax::{ExprKind, Fault, Function, StatementKind, Tree, VariableId, VariableKind};

const MAX_ELEMENTS: usize = 2047;

/// The first one, to be asked once naga has failed. `is_at_error` tells whether its error is at an offset.
pub(super) fn find(tree: &Tree, constants: &Constants, is_at_error: &dyn Fn(usize) -> bool) -> Option<Fault> {
    let gap = |offset: usize, what: &str, help: &str| {
        let message = format!("{what} cannot be translated, since wgpu does not have it");
        Some(Fault::new(offset, message).help(help))
    };
    for expression in tree.expressions() {
        if matches!(tree.built_in_call(expression), Some(("array", elements)) if elements.len() > MAX_ELEMENTS) {
            let what = format!("an array constructor with more than {MAX_ELEMENTS} elements");
            return gap(tree[expression].span.start, &what, "put the data in a buffer");
        }
    }
    for variable in tree.variables() {
        let declared = &tree[variable];
        let is_split = declared.value.and_then(|value| constants.value(value)).is_some_and(Value::is_split);
        if declared.is_global && declared.kind == VariableKind::Var && is_split {
            return gap(declared.span.start, "`modf` or `frexp` as the value of a module's `var`", "store its members");
        }
        if declared.kind == VariableKind::Member
            && let Some(name @ ("global_invocation_index" | "workgroup_index")) =
                tree.built_in_value(&declared.attributes)
        {
            return gap(declared.span.start, &format!("`{name}` in a struct"), "make it a parameter");
        }
    }
    for function in &tree.functions {
        if let Some(input) = subgroup_id_without_row(tree, constants, function) {
            let what = "a subgroup's or its invocation's id in a workgroup of several dimensions";
            return gap(tree[input].span.start, what, "use one dimension");
        }
        let mut found = None;
        function.body.visit(&mut |statement| {
            if let StatementKind::Assign { target, .. } = statement.kind
                && let ExprKind::Member { name, .. } = tree[target].kind
                && swizzle(tree.text(name)).is_some_and(|components| components.len() > 1)
                && (is_at_error(name.start) || is_at_error(statement.span.start))
            {
                let what =
                    "assigning to a swizzle in the head of a `for`, or to one that also names a struct's member,";
                found = gap(name.start, what, "assign each component");
            }
        });
        if found.is_some() {
            return found;
        }
    }
    None
}

fn subgroup_id_without_row(tree: &Tree, constants: &Constants, function: &Function) -> Option<VariableId> {
    let is_one = |&len| constants.value(len).and_then(|value| value.scalar().ok()).is_none_or(|it| it.to_f64() == 1.0);
    if tree.attribute(&function.attributes, "workgroup_size")?.arguments.iter().skip(1).all(is_one) {
        return None;
    }
    let members = function.parameters.iter().flat_map(|&it| tree[it].ty).flat_map(|ty| tree.members(ty));
    let is_id = |&it: &VariableId| {
        matches!(tree.built_in_value(&tree[it].attributes), Some("subgroup_id" | "subgroup_invocation_id"))
    };
    function.parameters.iter().chain(members).copied().find(is_id)
}
