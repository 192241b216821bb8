//! Const-expressions that are errors, and constant operands that make an operation one.

use crate::compiler::lists::CollectVec;
use crate::compiler::read::wgsl::evaluate::{Constants, Stop, Value, bit_range};
use crate::compiler::read::wgsl::syntax::{BinaryOperator, ExprId, ExprKind, Fault, Tree, VariableKind};

pub(super) fn check(tree: &Tree, constants: &Constants) -> Result<(), Fault> {
    if let Some((expression, reason)) = constants.errors.first() {
        let fault = Fault::new(tree[*expression].span.start, format!("the constant expression is invalid: {reason}"));
        return Err(fault.help(
            "for the largest `f32` write `0x1.fffffep127f`; to compute a value at run time, put an operand in a `var`",
        ));
    }
    // An abstract integer that nothing gives a type is an `i32`. naga makes it a `u32` if it is too large.
    for variable in tree.variables().map(|variable| &tree[variable]) {
        let untyped = variable.value.filter(|_| variable.ty.is_none() && variable.kind != VariableKind::Const);
        for &value in variable.attributes.iter().flat_map(|attribute| &attribute.arguments).chain(&untyped) {
            if let Some(Err(Stop::Invalid(reason))) = constants.value(value).map(Value::concrete) {
                return Err(Fault::new(tree[value].span.start, reason).help("give it a type, as in `4294967295u`"));
            }
        }
    }
    for expression in tree.expressions() {
        if let Some(message) = wrong_operand(tree, constants, expression) {
            return Err(Fault::new(tree[expression].span.start, message));
        }
    }
    Ok(())
}

/// What is wrong with the constant operands of an expression that is not constant itself.
fn wrong_operand(tree: &Tree, constants: &Constants, expression: ExprId) -> Option<String> {
    let numbers = |operand: ExprId| -> Option<Vec<f64>> {
        Some(constants.value(operand)?.numbers().ok()?.into_iter().map(|number| number.to_f64()).collect_vec())
    };
    let any = |operand: ExprId, test: fn(f64) -> bool| numbers(operand).is_some_and(|it| it.into_iter().any(test));
    let any_pair = |first: ExprId, second: ExprId, test: fn(f64, f64) -> bool| {
        numbers(first).zip(numbers(second)).is_some_and(|(a, b)| a.into_iter().zip(b).any(|(a, b)| test(a, b)))
    };
    let message = match tree[expression].kind {
        ExprKind::Index { index, .. } if any(index, |index| index < 0.0) => "the index is negative",
        ExprKind::Binary(BinaryOperator::Divide | BinaryOperator::Modulo, _, divisor)
            if constants.value(divisor).is_some_and(is_concrete_integer) && any(divisor, |it| it == 0.0) =>
        {
            "the divisor is the constant zero"
        }
        ExprKind::Call { .. } => match tree.built_in_call(expression)? {
            ("clamp", &[_, low, high]) if any_pair(low, high, |low, high| low > high) => {
                "the limits of `clamp` are the wrong way round"
            }
            ("smoothstep", &[low, high, _]) if any_pair(low, high, |low, high| low == high) => {
                "the edges of `smoothstep` are equal"
            }
            ("extractBits" | "insertBits", &[.., offset, count]) => {
                let Err(Stop::Invalid(reason)) = bit_range(constants.value(offset)?, constants.value(count)?) else {
                    return None;
                };
                return Some(reason);
            }
            ("ldexp", &[value, exponent]) if constants.value(value).is_none() && any(exponent, |it| it > 128.0) => {
                "the exponent of `ldexp` is above 128"
            }
            ("subgroupBroadcast", &[_, lane]) | ("quadBroadcast", &[_, lane]) if any(lane, |it| it < 0.0) => {
                "the invocation's id is negative"
            }
            ("quadBroadcast", &[_, lane]) if any(lane, |it| it >= 4.0) => "a quad has the ids 0 to 3",
            (
                "subgroupBroadcast"
                | "subgroupShuffle"
                | "subgroupShuffleUp"
                | "subgroupShuffleDown"
                | "subgroupShuffleXor",
                &[_, lane],
            ) if any(lane, |it| !(0.0..128.0).contains(&it)) => "a subgroup has the ids 0 to 127 at most",
            // naga would make it a `u32`.
            (name, arguments) if name.starts_with("texture") && has_long_index(constants, name, arguments) => {
                "a coordinate, layer or level without a suffix must fit an `i32`"
            }
            (name, &[.., last])
                if (name.starts_with("textureSample") || name.starts_with("textureGather"))
                    && constants.value(last).is_some_and(|it| it.shape().is_some() && is_concrete_integer(it))
                    && any(last, |it| !(-8.0..=7.0).contains(&it)) =>
            {
                "an offset must be from -8 to 7"
            }
            _ => return None,
        },
        _ => return None,
    };
    Some(message.to_owned())
}

fn has_long_index(constants: &Constants, function: &str, arguments: &[ExprId]) -> bool {
    let is_long = |value: &Value| !value.kind().is_float() && matches!(value.concrete(), Err(Stop::Invalid(_)));
    let indices = &arguments[..arguments.len().saturating_sub(usize::from(function == "textureStore"))];
    indices.iter().any(|&index| constants.value(index).is_some_and(is_long))
}

/// An abstract integer may yet become a float.
fn is_concrete_integer(value: &Value) -> bool {
    !value.kind().is_float() && !value.kind().is_abstract()
}
