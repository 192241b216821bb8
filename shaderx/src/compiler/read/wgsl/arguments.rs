//! Passes a pointer to a part of a variable, on which naga's SPIR-V writer panics.
//!
//! The part is copied to a variable that stands in for it. In the binary, the call then gets the
//! pointer that the copy was loaded from.

use naga::{Block, Expression, Function, Handle, LocalVariable, Range, Statement, Type, TypeInner};

/// The name of each variable that stands in. No WGSL name starts with two underscores.
pub(super) const STAND_IN: &str = "__part";

/// For each function and parameter, what it points to.
type Pointees = Vec<Vec<Option<Handle<Type>>>>;

/// Returns whether any call needed it.
pub(super) fn add_stand_ins(module: &mut naga::Module) -> bool {
    let pointee = |parameter: &naga::FunctionArgument| match module.types[parameter.ty].inner {
        TypeInner::Pointer { base, .. } => Some(base),
        _ => None,
    };
    let pointees: Pointees =
        module.functions.iter().map(|(_, it)| it.arguments.iter().map(pointee).collect()).collect();
    if pointees.iter().flatten().all(Option::is_none) {
        return false;
    }
    let mut any = false;
    for function in super::functions_mut(module) {
        let (mut body, variables) = (std::mem::take(&mut function.body), function.local_variables.len());
        rewrite(&mut body, function, &pointees);
        function.body = body;
        any |= function.local_variables.len() > variables;
    }
    any
}

fn rewrite(block: &mut Block, function: &mut Function, pointees: &Pointees) {
    for (mut statement, span) in std::mem::take(block).span_into_iter() {
        super::blocks_mut(&mut statement).into_iter().for_each(|inner| rewrite(inner, function, pointees));
        if let Statement::Call { function: callee, arguments, .. } = &mut statement {
            for (argument, &pointee) in arguments.iter_mut().zip(&pointees[callee.index()]) {
                let is_part = matches!(
                    function.expressions[*argument],
                    Expression::Access { .. } | Expression::AccessIndex { .. }
                );
                let Some(ty) = pointee.filter(|_| is_part) else { continue };
                let variable = function
                    .local_variables
                    .append(LocalVariable { name: Some(STAND_IN.into()), ty, init: None }, span);
                let value = function.expressions.append(Expression::Load { pointer: *argument }, span);
                *argument = function.expressions.append(Expression::LocalVariable(variable), span);
                block.push(Statement::Emit(Range::new_from_bounds(value, value)), span);
                block.push(Statement::Store { pointer: *argument, value }, span);
            }
        }
        block.push(statement, span);
    }
}
