//! Statements and calls that naga lacks, or that a browser gets wrong.

use super::Names;
use crate::compiler::lists::CollectVec;
use crate::compiler::read::wgsl::evaluate::{Constants, Kind, swizzle};
use crate::compiler::read::wgsl::syntax::{
    Behavior, ExprId, ExprKind, Function, Span, Statement, StatementKind, Tree, Variable, VariableKind,
};
use crate::compiler::read::wgsl::text::Edit;

const COMPONENTS: [char; 4] = ['x', 'y', 'z', 'w'];

pub(super) fn edits(tree: &Tree, constants: &Constants, names: &mut Names, edits: &mut Vec<Edit>) {
    edits.extend(tree.double_minuses.iter().map(|&middle| Edit::insert(middle, " ")));
    for expression in tree.expressions() {
        subgroup_call(tree, constants, expression, edits);
    }
    let temporaries = [names.fresh("vector"), names.fresh("components")];
    for function in &tree.functions {
        final_return(tree, function, edits);
        function.body.visit(&mut |statement| assign_to_swizzle(tree, statement, &temporaries, edits));
    }
}

/// Chromium does not clear a variable again when a loop comes back to it, unless it has an initializer.
pub(super) fn zero_in_loops(tree: &Tree, edits: &mut Vec<Edit>) {
    for function in &tree.functions {
        // Statements come in the order of the text, so this is where the outermost loop so far ends.
        let mut loop_end = 0;
        function.body.visit(&mut |statement| match statement.kind {
            StatementKind::Loop { .. } => loop_end = loop_end.max(statement.span.end),
            StatementKind::Declare(id) if statement.span.start < loop_end => {
                if let Variable { kind: VariableKind::Var, ty: Some(ty), value: None, span, .. } = tree[id] {
                    edits.push(Edit::insert(span.end, format!(" = {}()", tree.text_of(ty))));
                }
            }
            _ => {}
        });
    }
}

/// naga wants an unsigned number for an invocation, and has no `subgroupElect`.
fn subgroup_call(tree: &Tree, constants: &Constants, call: ExprId, edits: &mut Vec<Edit>) {
    match tree.built_in_call(call) {
        Some(("subgroupElect", [])) => edits.push(Edit::replace(tree[call].span, "(subgroupExclusiveAdd(1u) == 0u)")),
        Some((
            "subgroupBroadcast"
            | "quadBroadcast"
            | "subgroupShuffle"
            | "subgroupShuffleUp"
            | "subgroupShuffleDown"
            | "subgroupShuffleXor",
            &[_, lane],
        )) if constants.known(lane).is_none_or(|it| matches!(it.value.kind(), Kind::I32 | Kind::AbstractInt)) => {
            edits.extend([Edit::insert(tree[lane].span.start, "u32("), Edit::insert(tree[lane].span.end, ")")]);
        }
        _ => {}
    }
}

/// naga does not see that control never leaves a `loop`, or gets past a `return` that is not the last statement.
fn final_return(tree: &Tree, function: &Function, edits: &mut Vec<Edit>) {
    let is_return = |statement: &Statement| matches!(statement.kind, StatementKind::Return(_));
    if let Some(result) = function.result
        && !function.body.behavior.has_any(Behavior::NEXT)
        && !function.body.statements.last().is_some_and(is_return)
    {
        edits.push(Edit::insert(function.span.end - 1, format!("    return {}();\n", tree.text_of(result))));
    }
}

/// A vector, and the components of it that a chain of swizzles such as `v.zyx.yx` picks.
fn swizzled(tree: &Tree, expression: ExprId) -> Option<(ExprId, Vec<usize>)> {
    let ExprKind::Member { base, name } = tree[tree.without_parentheses(expression)].kind else { return None };
    let positions = swizzle(tree.text(name))?;
    if let Some((vector, outer)) = swizzled(tree, base) {
        return Some((vector, positions.iter().map(|&position| outer.get(position).copied()).collect::<Option<_>>()?));
    }
    // Without types, a struct's member of that name cannot be told from a swizzle.
    let mut members = tree.structs.iter().flat_map(|structure| &structure.members);
    let is_swizzle = positions.len() > 1 && !members.any(|&member| tree.name_of(member) == tree.text(name));
    let is_distinct = (1..positions.len()).all(|index| !positions[..index].contains(&positions[index]));
    (is_swizzle && is_distinct).then_some((base, positions))
}

/// ```text
/// before: v.zx += w;
/// after:  { let vector = &v; var components = (*vector).zx; components += w; (*vector).z = components.x; ... }
/// ```
fn assign_to_swizzle(tree: &Tree, statement: &Statement, temporaries: &[String; 2], edits: &mut Vec<Edit>) {
    let StatementKind::Assign { target, .. } = statement.kind else { return };
    let span = tree[target].span;
    if let ExprKind::Index { base, index } = tree[target].kind
        && let Some((vector, positions)) = swizzled(tree, base)
    {
        let positions = positions.iter().map(ToString::to_string).collect_vec();
        edits.push(Edit::replace(Span::new(span.start, tree[vector].span.start), ""));
        let between = Span::new(tree[vector].span.end, tree[index].span.start);
        edits.push(Edit::replace(between, format!("[array({})[", positions.join(", "))));
        return edits.push(Edit::insert(span.end, "]"));
    }
    let Some((vector, positions)) = swizzled(tree, target) else { return };
    let letters: String = positions.iter().map(|&position| COMPONENTS[position]).collect();
    let (before, after) = (Span::new(span.start, tree[vector].span.start), Span::new(tree[vector].span.end, span.end));
    if positions.len() == 1 {
        return edits.extend([Edit::remove(before), Edit::replace(after, format!(".{letters}"))]);
    }
    // In the head of a `for` there is no room for a block.
    if !tree.text(statement.span).ends_with(';') {
        return;
    }
    let ([pointer, components], is_pointer) = (temporaries, tree.view(vector).is_some_and(|view| view.is_pointer));
    edits.push(Edit::replace(before, format!("{{ let {pointer} = {}", if is_pointer { "" } else { "&" })));
    edits.push(Edit::replace(after, format!("; var {components} = (*{pointer}).{letters}; {components}")));
    let stores = letters.chars().zip(COMPONENTS).map(|(to, from)| format!(" (*{pointer}).{to} = {components}.{from};"));
    edits.push(Edit::replace(
        Span::new(statement.span.end - 1, statement.span.end),
        format!(";{} }}", stores.collect::<String>()),
    ));
}
