//! A function must not reach one variable in two ways if it writes it through either.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use crate::compiler::read::wgsl::syntax::{
    ExprId, ExprKind, Fault, Function, StatementKind, Tree, UnaryOperator, VariableId, VariableKind,
};

const HELP: &str = "copy the value to a variable of its own, and pass a pointer to that";

/// The variables and pointer parameters that a function accesses, with its callees, and whether it writes each.
type Accesses = BTreeMap<VariableId, bool>;

pub(super) fn check(tree: &Tree) -> Result<(), Fault> {
    let is_pointer =
        |variable: VariableId| tree[variable].kind == VariableKind::Parameter && tree.address_space(variable).is_some();
    if !tree.variables().any(is_pointer) {
        return Ok(());
    }
    let mut accesses = vec![Accesses::new(); tree.functions.len()];
    for position in tree.call_order() {
        let function = &tree.functions[position];
        let mut own = direct_accesses(tree, function);
        for expression in function.expressions() {
            let Some((callee, arguments)) = tree.function_call(expression) else { continue };
            let parameters = &tree.functions[callee].parameters;
            let passed = check_call(tree, arguments, parameters, &accesses[callee])?;
            let globals = accesses[callee].iter().filter(|&(&variable, _)| tree[variable].is_global);
            for (&variable, &is_written) in globals.chain(&passed) {
                *own.entry(variable).or_default() |= is_written;
            }
        }
        accesses[position] = own;
    }
    Ok(())
}

/// Returns what the callee accesses through its arguments.
fn check_call(
    tree: &Tree,
    arguments: &[ExprId],
    parameters: &[VariableId],
    callee: &Accesses,
) -> Result<Accesses, Fault> {
    let mut passed = Accesses::new();
    for (&argument, parameter) in arguments.iter().zip(parameters) {
        let (Some(view), Some(&writes)) = (tree.view(argument), callee.get(parameter)) else { continue };
        let (name, offset) = (tree.name_of(view.root), tree[argument].span.start);
        if passed.get(&view.root).is_some_and(|&other_writes| writes || other_writes) {
            let message = format!("two arguments point into `{name}`, and the function writes through one of them");
            return Err(Fault::new(offset, message).help(HELP));
        }
        if tree[view.root].is_global && callee.get(&view.root).is_some_and(|&also_writes| writes || also_writes) {
            let message = format!("the argument points into `{name}`, which the function also names, and writes");
            return Err(Fault::new(offset, message).help(HELP));
        }
        *passed.entry(view.root).or_default() |= writes;
    }
    Ok(passed)
}

fn direct_accesses(tree: &Tree, function: &Function) -> Accesses {
    let mut accesses = Accesses::new();
    let mut note = |expression: ExprId, is_written: bool| {
        if let Some(view) = tree.view(expression) {
            *accesses.entry(view.root).or_default() |= is_written;
        }
    };
    function.body.visit(&mut |statement| {
        if let StatementKind::Assign { target, .. } = statement.kind {
            note(target, true);
        }
    });
    // A reference is read, unless it is only a step on the way to another or to a pointer.
    let mut steps = FxHashSet::default();
    for expression in function.expressions() {
        match tree[expression].kind {
            ExprKind::Unary(UnaryOperator::AddressOf, base)
            | ExprKind::Parentheses(base)
            | ExprKind::Index { base, .. }
            | ExprKind::Member { base, .. } => {
                steps.insert(base);
            }
            _ => match tree.built_in_call(expression) {
                Some(("atomicLoad" | "workgroupUniformLoad", &[pointer])) => note(pointer, false),
                Some((name, &[pointer, ..])) if name.starts_with("atomic") => note(pointer, true),
                _ => {}
            },
        }
    }
    for expression in function.expressions() {
        if tree.view(expression).is_some_and(|view| !view.is_pointer) && !steps.contains(&expression) {
            note(expression, false);
        }
    }
    accesses
}
