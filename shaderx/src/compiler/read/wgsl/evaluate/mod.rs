//! Evaluates const-expressions as the standard does.
//!
//! naga cannot evaluate many of them, gets some wrong, and lets some through that browsers refuse. This finds
//! their values and their errors. It is no type checker: whatever makes no sense has no value, and is left to naga.

mod bits;
mod constructors;
mod functions;
mod number;
mod operators;
mod value;

use rustc_hash::FxHashMap;

pub(super) use self::bits::bit_range;
pub(super) use self::number::{Kind, Number};
pub(super) use self::value::{Shape, Value};
use super::syntax::{BinaryOperator, ExprId, ExprKind, Meaning, Span, Tree, VariableId, VariableKind};
use crate::compiler::system::limits;

/// Why an expression has no value.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Stop {
    /// It is not constant, or its types do not fit.
    Unknown,
    /// The standard makes it an error, for this reason.
    Invalid(String),
}

pub(super) type Result<T> = std::result::Result<T, Stop>;

fn invalid<T>(reason: impl Into<String>) -> Result<T> {
    Err(Stop::Invalid(reason.into()))
}

/// The value of an expression.
#[derive(Clone, Debug)]
pub(super) struct Known {
    pub value: Value,
    pub origin: Origin,
}

/// What a value is made from.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Origin {
    /// A `let`. It is no const-expression then, but naga may fold it all the same.
    pub has_let: bool,
    /// A value that is written as `T()`.
    pub has_zero_value: bool,
    /// A vector that is put together from vectors.
    pub has_nested_vector: bool,
}

/// All that is known of a tree's expressions.
pub(super) struct Constants {
    states: Vec<State>,
    /// The const-expressions that are errors, each with the reason.
    pub errors: Vec<(ExprId, String)>,
    /// Some expression would be an error if its `let`s were constants.
    pub has_error_through_let: bool,
    /// The module's `const`s, as their declared types hold them.
    declared: FxHashMap<VariableId, Value>,
}

#[derive(Clone)]
enum State {
    New,
    Unknown,
    Known(Known),
}

struct Evaluator<'t> {
    tree: &'t Tree,
    constants: Constants,
    depth: usize,
    /// The types whose zero values are being made, one inside the other.
    open_types: Vec<ExprId>,
    /// The right sides of `&&` and `||` that a constant left side cuts off, and which can have no error.
    skipped: Vec<Span>,
}

impl Constants {
    pub fn of(tree: &Tree) -> Self {
        let states = vec![State::New; tree.expressions().len()];
        let constants =
            Self { states, errors: Vec::new(), has_error_through_let: false, declared: FxHashMap::default() };
        let mut evaluator = Evaluator { tree, constants, depth: 0, open_types: Vec::new(), skipped: Vec::new() };
        for expression in tree.expressions() {
            evaluator.visit(expression);
        }
        for &global in tree.globals.iter().filter(|&&global| tree[global].kind == VariableKind::Const) {
            if let Ok(value) = evaluator.declared_value(global, &mut Origin::default()) {
                evaluator.constants.declared.insert(global, value);
            }
        }
        let Evaluator { mut constants, skipped, .. } = evaluator;
        constants.errors.retain(|&(expression, _)| !skipped.iter().any(|it| it.contains(tree[expression].span.start)));
        constants
    }

    pub fn known(&self, expression: ExprId) -> Option<&Known> {
        if let State::Known(known) = &self.states[expression.index()] { Some(known) } else { None }
    }

    pub fn declared(&self, constant: VariableId) -> Option<&Value> {
        self.declared.get(&constant)
    }

    /// The value of a const-expression.
    pub fn value(&self, expression: ExprId) -> Option<&Value> {
        self.known(expression).filter(|known| !known.origin.has_let).map(|known| &known.value)
    }
}

impl Evaluator<'_> {
    /// Declarations can refer to each other to any depth, or in a circle.
    fn deeper<T>(&mut self, step: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth > limits::WGSL_DEPTH {
            return Err(Stop::Unknown);
        }
        self.depth += 1;
        let result = step(self);
        self.depth -= 1;
        result
    }

    fn visit(&mut self, expression: ExprId) {
        if !matches!(self.constants.states[expression.index()], State::New) {
            return;
        }
        self.constants.states[expression.index()] = State::Unknown;
        let mut origin = Origin::default();
        match self.deeper(|this| this.compute(expression, &mut origin)) {
            Ok(value) => self.constants.states[expression.index()] = State::Known(Known { value, origin }),
            Err(Stop::Invalid(reason)) if !origin.has_let => self.constants.errors.push((expression, reason)),
            Err(Stop::Invalid(_)) => self.constants.has_error_through_let = true,
            Err(Stop::Unknown) => {}
        }
    }

    fn known(&mut self, expression: ExprId) -> Option<Known> {
        self.visit(expression);
        self.constants.known(expression).cloned()
    }

    /// The value of an operand, whose origin is added to `origin`.
    fn operand(&mut self, expression: ExprId, origin: &mut Origin) -> Result<Value> {
        let known = self.known(expression).ok_or(Stop::Unknown)?;
        origin.has_let |= known.origin.has_let;
        origin.has_zero_value |= known.origin.has_zero_value;
        origin.has_nested_vector |= known.origin.has_nested_vector;
        Ok(known.value)
    }

    fn compute(&mut self, expression: ExprId, origin: &mut Origin) -> Result<Value> {
        let tree = self.tree;
        match tree[expression].kind {
            ExprKind::Number => Ok(Number::parse(tree.text_of(expression))?.into()),
            ExprKind::Bool(value) => Ok(Number::Bool(value).into()),
            ExprKind::Name { meaning: Meaning::Variable(variable), .. } => self.declared_value(variable, origin),
            ExprKind::String | ExprKind::Name { .. } => Err(Stop::Unknown),
            ExprKind::Parentheses(inner) => self.operand(inner, origin),
            ExprKind::Unary(operator, operand) => operators::unary(operator, &self.operand(operand, origin)?),
            ExprKind::Binary(operator, left, right) => {
                let left = self.operand(left, origin)?;
                let decides = match operator {
                    BinaryOperator::LogicalAnd => left == Number::Bool(false).into(),
                    BinaryOperator::LogicalOr => left == Number::Bool(true).into(),
                    _ => false,
                };
                if decides && !origin.has_let {
                    self.skipped.push(tree[right].span);
                }
                let right = self.operand(right, origin)?;
                operators::binary(operator, &left, &right)
            }
            ExprKind::Index { base, index } => {
                let (whole, index) =
                    (self.operand(base, origin)?, self.operand(index, origin)?.scalar()?.as_integer()?);
                if !matches!(whole.shape(), Some(Shape::Vector | Shape::Matrix | Shape::Array)) {
                    return Err(Stop::Unknown);
                }
                match usize::try_from(index).ok().and_then(|index| whole.parts().get(index)) {
                    Some(part) => Ok(part.clone()),
                    None => invalid(format!("the index {index} is not below {}", whole.parts().len())),
                }
            }
            ExprKind::Member { base, name } => member(tree, &self.operand(base, origin)?, tree.text(name)),
            ExprKind::Call { callee, ref arguments } => self.call(callee, arguments, origin),
        }
    }

    fn declared_value(&mut self, variable: VariableId, origin: &mut Origin) -> Result<Value> {
        let variable = &self.tree[variable];
        let (VariableKind::Const | VariableKind::Let, Some(value)) = (variable.kind, variable.value) else {
            return Err(Stop::Unknown);
        };
        let value = self.operand(value, origin)?;
        origin.has_let |= variable.kind == VariableKind::Let;
        // A value that does not fit its declaration is an error there, which naga reports.
        let typed = match variable.ty {
            Some(ty) => value.with_type_of(&self.zero(ty)?),
            None if variable.kind == VariableKind::Let => value.concrete(),
            None => Ok(value),
        };
        typed.or(Err(Stop::Unknown))
    }

    fn call(&mut self, callee: ExprId, arguments: &[ExprId], origin: &mut Origin) -> Result<Value> {
        let mut values = Vec::new();
        for &argument in arguments {
            values.push(self.operand(argument, origin)?);
        }
        match (self.tree.predeclared(callee), &values[..]) {
            (Some(("bitcast", &[ty])), [value]) => bits::bitcast(value, &self.zero(ty)?),
            (Some((name, [])), _) if !constructors::is_constructor(name) => functions::call(name, &values),
            _ => {
                origin.has_zero_value |= values.is_empty();
                let value = self.construct(callee, &values)?;
                let is_vector = |value: &Value| value.shape() == Some(Shape::Vector);
                origin.has_nested_vector |= is_vector(&value) && values.iter().any(is_vector);
                Ok(value)
            }
        }
    }
}

/// The positions that a swizzle such as `zyx` names.
pub(super) fn swizzle(name: &str) -> Option<Vec<usize>> {
    let positions = |letters: &str| name.chars().map(|letter| letters.find(letter)).collect::<Option<Vec<usize>>>();
    positions("xyzw").or_else(|| positions("rgba")).filter(|positions| positions.len() <= 4)
}

fn member(tree: &Tree, whole: &Value, name: &str) -> Result<Value> {
    let position = match whole.shape() {
        Some(Shape::Vector) => {
            let component = |position: usize| whole.parts().get(position).ok_or(Stop::Unknown)?.scalar();
            let numbers = swizzle(name).ok_or(Stop::Unknown)?.into_iter().map(component);
            return Ok(Value::from_numbers(numbers.collect::<Result<_>>()?));
        }
        Some(Shape::Struct(position)) => tree.structs[position].members.iter().position(|&it| tree.name_of(it) == name),
        Some(Shape::Modf) => ["fract", "whole"].iter().position(|&own| own == name),
        Some(Shape::Frexp) => ["fract", "exp"].iter().position(|&own| own == name),
        Some(Shape::Matrix | Shape::Array) | None => None,
    };
    Ok(whole.parts()[position.ok_or(Stop::Unknown)?].clone())
}
