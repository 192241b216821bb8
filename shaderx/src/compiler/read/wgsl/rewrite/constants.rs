//! Writes values in place of the constant expressions that naga cannot compute, or computes wrongly.

use rustc_hash::FxHashSet;

use super::Effort;
use crate::compiler::read::wgsl::evaluate::{Constants, Origin, Shape, Value};
use crate::compiler::read::wgsl::syntax::{
    BinaryOperator, ExprId, ExprKind, Span, StatementKind, Tree, UnaryOperator, VariableKind,
};
use crate::compiler::read::wgsl::text::Edit;

/// The functions that naga has no constant form of. Nor has it any of the packing functions.
const NOT_EVALUATED: [&str; 9] =
    ["bitcast", "determinant", "frexp", "ldexp", "mix", "modf", "quantizeToF16", "smoothstep", "transpose"];

pub(super) fn fold(tree: &Tree, constants: &Constants, effort: Effort, edits: &mut Vec<Edit>) {
    let mut folded = Span::default();
    // From the outside in.
    for expression in tree.expressions().rev() {
        let span = tree[expression].span;
        if folded.start <= span.start && span.end <= folded.end {
            continue;
        }
        if let Some(value) = constants.value(expression)
            && needs_folding(tree, constants, expression, effort)
        {
            edits.push(Edit::replace(span, value.to_text(tree)));
            folded = span;
        } else {
            flatten_vectors(tree, constants, expression, edits);
        }
    }
    // The result of `modf` or `frexp` has no text that can be a constant, and each use now has the value.
    for variable in tree.variables().filter(|_| effort >= Effort::KnownGaps) {
        let value = tree[variable].value.and_then(|value| constants.value(value));
        if tree[variable].kind == VariableKind::Const && value.is_some_and(Value::is_split) {
            edits.push(Edit::remove(tree[variable].span));
        }
    }
}

fn needs_folding(tree: &Tree, constants: &Constants, expression: ExprId, effort: Effort) -> bool {
    let is_split = |expression: ExprId| constants.value(expression).is_some_and(Value::is_split);
    match tree[expression].kind {
        ExprKind::Number | ExprKind::Bool(_) => false,
        _ if effort == Effort::Corrections => false,
        ExprKind::Name { .. } => is_split(expression),
        _ if effort == Effort::AllConstants => true,
        ExprKind::Member { base, .. } => is_split(base),
        _ => tree
            .built_in_call(expression)
            .is_some_and(|(name, _)| NOT_EVALUATED.contains(&name) || name.contains("pack")),
    }
}

/// Writes out the vector arguments whose components naga would count wrongly, now or when wgpu makes a pipeline.
fn flatten_vectors(tree: &Tree, constants: &Constants, call: ExprId, edits: &mut Vec<Edit>) {
    let (arguments, is_miscounted): (_, fn(Origin) -> bool) = match tree.built_in_call(call) {
        // It takes `vec3f()` for one component of the vector that it is put in.
        Some((name, arguments @ [_, _, ..])) if name.starts_with("vec") => (arguments, |origin| origin.has_zero_value),
        // It takes any vector within a vector for one.
        Some(("select", arguments)) if constants.known(call).is_some() || tree.has_overrides() => {
            (arguments, |origin| origin.has_nested_vector)
        }
        _ => return,
    };
    for &argument in arguments {
        if let Some(known) = constants.known(argument)
            && known.value.shape() == Some(Shape::Vector)
            && is_miscounted(known.origin)
        {
            edits.push(Edit::replace(tree[argument].span, known.value.to_text(tree)));
        }
    }
}

/// naga takes a `let` with a constant value for a constant, and refuses to divide by it if it is zero or to index
/// by it if it is out of range. WGSL defines both. As a `var`, it is left alone.
///
/// In a shader with overrides naga folds such values again when wgpu makes a pipeline, and can fail only then.
pub(super) fn hide_lets(tree: &Tree, constants: &Constants, effort: Effort, edits: &mut Vec<Edit>) {
    let is_needed = match effort {
        _ if constants.has_error_through_let && tree.has_overrides() => true,
        Effort::Corrections => false,
        Effort::KnownGaps => tree.expressions().any(|expression| has_risky_let(tree, constants, expression)),
        Effort::AllConstants => true,
    };
    if !is_needed {
        return;
    }
    // A `let` that is treated as a variable is an error, and must stay one.
    let mut misused = FxHashSet::default();
    for function in &tree.functions {
        function.body.visit(&mut |statement| {
            if let StatementKind::Assign { target, .. } = statement.kind {
                misused.extend(tree.variable(innermost_base(tree, target)));
            }
        });
    }
    for expression in tree.expressions() {
        if let ExprKind::Unary(UnaryOperator::AddressOf, operand) = tree[expression].kind {
            misused.extend(tree.variable(innermost_base(tree, operand)));
        }
    }
    for variable in tree.variables() {
        let declared = &tree[variable];
        let is_known = declared.value.is_some_and(|value| constants.known(value).is_some());
        if declared.kind == VariableKind::Let && is_known && !misused.contains(&variable) {
            edits.push(Edit::replace(Span::new(declared.span.start, declared.span.start + "let".len()), "var"));
        }
    }
}

fn has_risky_let(tree: &Tree, constants: &Constants, expression: ExprId) -> bool {
    use BinaryOperator::{Divide, Modulo, ShiftLeft, ShiftRight};
    let (operand, is_risky): (ExprId, fn(f64) -> bool) = match tree[expression].kind {
        ExprKind::Binary(Divide | Modulo, _, divisor) => (divisor, |divisor| divisor == 0.0),
        ExprKind::Binary(ShiftLeft | ShiftRight, _, amount) => (amount, |amount| amount >= 32.0),
        ExprKind::Index { index, .. } => (index, |index| index != 0.0),
        _ => return false,
    };
    let known = constants.known(operand).filter(|known| known.origin.has_let);
    known.and_then(|it| it.value.numbers().ok()).is_some_and(|all| all.iter().any(|number| is_risky(number.to_f64())))
}

fn innermost_base(tree: &Tree, mut expression: ExprId) -> ExprId {
    while let ExprKind::Parentheses(base) | ExprKind::Index { base, .. } | ExprKind::Member { base, .. } =
        tree[expression].kind
    {
        expression = base;
    }
    expression
}
