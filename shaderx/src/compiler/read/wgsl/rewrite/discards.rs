//! Lets a discarded fragment go on, as WGSL says. wgpu on Vulkan ends it, which spoils its neighbours' derivatives.
//!
//! ```text
//! before: if a < 0.5 { discard; }              log[i] = 1;                       return textureSample(t, s, uv);
//! after:  if a < 0.5 { is_discarded = true; }  if !is_discarded { log[i] = 1; }  return main_end(textureSample(t, s, uv));
//! ```

use super::{Names, guarded_stores};
use crate::compiler::lists::CollectVec;
use crate::compiler::read::wgsl::syntax::{Behavior, Fault, Function, StatementKind, Tree};
use crate::compiler::read::wgsl::text::Edit;

pub(in crate::compiler::read::wgsl) struct Deferral {
    pub edits: Vec<Edit>,
    /// Needed only if a store can follow a discard.
    pub guards: Result<Vec<Edit>, Fault>,
}

pub(in crate::compiler::read::wgsl) fn defer_discards(tree: &Tree) -> Deferral {
    let mut discards = Vec::new();
    for function in &tree.functions {
        function.body.visit(&mut |it| discards.extend(matches!(it.kind, StatementKind::Discard).then_some(it.span)));
    }
    if discards.is_empty() {
        return Deferral { edits: Vec::new(), guards: Ok(Vec::new()) };
    }
    let mut names = Names::of(tree);
    let flag = names.fresh("is_discarded");
    let mut edits: Vec<Edit> =
        discards.into_iter().map(|span| Edit::replace(span, format!("{flag} = true;"))).collect_vec();
    edits.push(Edit::insert(tree.code.len(), format!("\nvar<private> {flag}: bool;\n")));

    let mut is_reached = vec![false; tree.functions.len()];
    for position in tree.call_order().into_iter().rev() {
        let function = &tree.functions[position];
        if tree.stage(function) == Some("fragment") {
            is_reached[position] = true;
            discard_at_end(tree, function, &flag, &mut names, &mut edits);
        }
        if is_reached[position] {
            for (callee, _) in function.expressions().filter_map(|expression| tree.function_call(expression)) {
                is_reached[callee] = true;
            }
        }
    }
    let reached = tree.functions.iter().zip(is_reached).filter(|(_, is_reached)| *is_reached);
    Deferral { edits, guards: guarded_stores::edits(tree, reached.map(|(function, _)| function), flag, names) }
}

fn discard_at_end(tree: &Tree, function: &Function, flag: &str, names: &mut Names, edits: &mut Vec<Edit>) {
    let discard = format!("if {flag} {{ discard; }}");
    let end = names.fresh(&format!("{}_end", tree.text(function.name)));
    function.body.visit(&mut |statement| match statement.kind {
        StatementKind::Return(Some(value)) => {
            // The space is for `return(x)`.
            edits.extend([
                Edit::insert(tree[value].span.start, format!(" {end}(")),
                Edit::insert(tree[value].span.end, ")"),
            ]);
        }
        StatementKind::Return(None) => edits.push(Edit::insert(statement.span.start, format!("{discard} "))),
        _ => {}
    });
    if let Some(ty) = function.result.map(|ty| tree.text_of(ty)) {
        let output = names.fresh("output");
        let text = format!("\nfn {end}({output}: {ty}) -> {ty} {{\n    {discard}\n    return {output};\n}}\n");
        edits.push(Edit::insert(tree.code.len(), text));
    } else if function.body.behavior.has_any(Behavior::NEXT) {
        edits.push(Edit::insert(function.span.end - 1, format!("    {discard}\n")));
    }
}
