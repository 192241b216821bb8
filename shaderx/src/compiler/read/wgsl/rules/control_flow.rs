//! Functions must return, loops must have a way out, and neither may nest too deep.

use crate::compiler::read::wgsl::syntax::{
    Behavior, Block, Fault, Function, Meaning, Span, Statement, StatementKind, Tree,
};

/// How many blocks and statements may hold each other in Chrome.
const MAX_NESTING: usize = 127;

pub(super) fn check_returns(tree: &Tree) -> Result<(), Fault> {
    for function in &tree.functions {
        if function.result.is_some() && function.body.behavior.has_any(Behavior::NEXT) {
            let message = format!("`{}` can reach its end without returning a value", tree.text(function.name));
            return Err(Fault::new(function.span.end - 1, message).help("end it with a `return`"));
        }
    }
    Ok(())
}

pub(super) fn check(tree: &Tree) -> Result<(), Fault> {
    for function in &tree.functions {
        check_block(tree, function, &function.body, 1)?;
    }
    Ok(())
}

fn check_block(tree: &Tree, function: &Function, block: &Block, depth: usize) -> Result<(), Fault> {
    for statement in &block.statements {
        if depth + 1 > MAX_NESTING {
            let message = format!("statements nest deeper than the {MAX_NESTING} levels that browsers take");
            return Err(Fault::new(statement.span.start, message).help("move a part to a function, or use `switch`"));
        }
        if let StatementKind::Loop { body, continuing, .. } = &statement.kind {
            if statement.behavior.is_empty() {
                let fault = Fault::new(statement.span.start, "the loop has no way out");
                return Err(fault.help("give it a condition, a `break` or a `return`"));
            }
            check_skipped_declarations(tree, function, body, continuing.span)?;
        }
        for inner in statement.blocks() {
            // A block that is a statement, or the `if` after an `else`, is one level. Any other is two.
            let is_one =
                inner.span == statement.span || inner.statements.first().is_some_and(|it| it.span == inner.span);
            check_block(tree, function, inner, depth + if is_one { 1 } else { 2 })?;
        }
    }
    Ok(())
}

/// A `continue` must not skip a declaration that the `continuing` block uses.
fn check_skipped_declarations(tree: &Tree, function: &Function, body: &Block, continuing: Span) -> Result<(), Fault> {
    let Some(jump) = body.statements.iter().find_map(first_continue).filter(|_| body.span.end <= continuing.start)
    else {
        return Ok(());
    };
    for expression in function.expressions() {
        let used_at = tree[expression].span.start;
        if let Some(Meaning::Variable(variable)) = tree.meaning(expression)
            && continuing.contains(used_at)
            && Span::new(jump, body.span.end).contains(tree[variable].span.start)
        {
            let message = format!("`continue` skips the declaration of `{}`", tree.name_of(variable));
            let fault = Fault::new(jump, message).and_at(used_at, "which is used here");
            return Err(fault.help("declare it before the `continue`"));
        }
    }
    Ok(())
}

fn first_continue(statement: &Statement) -> Option<usize> {
    match statement.kind {
        StatementKind::Continue => Some(statement.span.start),
        StatementKind::Loop { .. } => None,
        _ => statement.blocks().into_iter().flat_map(|block| &block.statements).find_map(first_continue),
    }
}
