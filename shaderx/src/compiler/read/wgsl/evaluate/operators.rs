//! Operators on constants.

use super::number::{Kind, Number};
use super::value::{Shape, Value};
use super::{Result, Stop, invalid};
use crate::compiler::read::wgsl::syntax::{BinaryOperator, UnaryOperator};

pub(super) fn unary(operator: UnaryOperator, value: &Value) -> Result<Value> {
    Value::zip(std::slice::from_ref(value), &|operand| match (operator, operand[0]) {
        (UnaryOperator::Negate, Number::Float(kind, value)) => Ok(Number::Float(kind, -value)),
        (UnaryOperator::Negate, Number::Integer(kind, value)) if kind != Kind::U32 => {
            Ok(Number::wrapping(kind, -i128::from(value)))
        }
        (UnaryOperator::Not, Number::Bool(value)) => Ok(Number::Bool(!value)),
        (UnaryOperator::Complement, Number::Integer(kind, value)) => Ok(Number::wrapping(kind, (!value).into())),
        _ => Err(Stop::Unknown),
    })
}

pub(super) fn binary(operator: BinaryOperator, left: &Value, right: &Value) -> Result<Value> {
    use BinaryOperator::*;
    if matches!(operator, ShiftLeft | ShiftRight) {
        let operands = [left.clone(), right.with_kind(Kind::U32)?];
        return Value::zip(&operands, &|pair| shift(operator, pair[0], pair[1].as_integer()?));
    }
    let mut operands = Value::unify(&[left.clone(), right.clone()])?;
    let is_arithmetic = matches!(operator, Add | Subtract | Multiply | Divide | Modulo);
    match (left.shape(), right.shape()) {
        (Some(Shape::Matrix), _) | (_, Some(Shape::Matrix)) => return matrices(operator, &operands[0], &operands[1]),
        (None, Some(Shape::Vector)) if is_arithmetic => {
            operands[0] = Value::repeated(Shape::Vector, operands[0].clone(), right.parts().len());
        }
        (Some(Shape::Vector), None) if is_arithmetic => {
            operands[1] = Value::repeated(Shape::Vector, operands[1].clone(), left.parts().len());
        }
        (Some(_), _) if matches!(operator, LogicalAnd | LogicalOr) => return Err(Stop::Unknown),
        _ => {}
    }
    Value::zip(&operands, &|pair| scalars(operator, pair[0], pair[1]))
}

pub(super) fn scalars(operator: BinaryOperator, left: Number, right: Number) -> Result<Number> {
    use BinaryOperator::*;
    match (left, right) {
        (Number::Bool(a), Number::Bool(b)) => Ok(Number::Bool(match operator {
            And | LogicalAnd => a && b,
            InclusiveOr | LogicalOr => a || b,
            Equal => a == b,
            NotEqual => a != b,
            _ => return Err(Stop::Unknown),
        })),
        (Number::Integer(kind, a), Number::Integer(_, b)) => {
            let (a, b) = (i128::from(a), i128::from(b));
            match operator {
                Add => Number::arithmetic(kind, a + b),
                Subtract => Number::arithmetic(kind, a - b),
                Multiply => Number::arithmetic(kind, a * b),
                Divide | Modulo if b == 0 => invalid("it divides by zero"),
                Divide => Number::integer(kind, a / b),
                Modulo => Number::integer(kind, a / b).and(Number::integer(kind, a % b)),
                And => Number::integer(kind, a & b),
                InclusiveOr => Number::integer(kind, a | b),
                ExclusiveOr => Number::integer(kind, a ^ b),
                _ => compare(operator, a, b),
            }
        }
        (Number::Float(kind, a), Number::Float(_, b)) => match operator {
            Add => Number::float(kind, a + b),
            Subtract => Number::float(kind, a - b),
            Multiply => Number::float(kind, a * b),
            Divide | Modulo if b == 0.0 => invalid("it divides by zero"),
            Divide => Number::float(kind, a / b),
            Modulo => Number::float(kind, a % b),
            _ => compare(operator, a, b),
        },
        _ => Err(Stop::Unknown),
    }
}

fn compare<T: PartialOrd>(operator: BinaryOperator, a: T, b: T) -> Result<Number> {
    Ok(Number::Bool(match operator {
        BinaryOperator::Equal => a == b,
        BinaryOperator::NotEqual => a != b,
        BinaryOperator::Less => a < b,
        BinaryOperator::LessEqual => a <= b,
        BinaryOperator::Greater => a > b,
        BinaryOperator::GreaterEqual => a >= b,
        _ => return Err(Stop::Unknown),
    }))
}

fn shift(operator: BinaryOperator, number: Number, amount: i64) -> Result<Number> {
    let (kind, value) = (number.kind(), i128::from(number.as_integer()?));
    if kind != Kind::AbstractInt && amount >= 32 {
        return invalid(format!("it shifts 32 bits by {amount}"));
    }
    match operator {
        BinaryOperator::ShiftLeft => Number::integer(kind, value << amount.min(64)),
        _ => Number::integer(kind, value >> amount.min(64)),
    }
}

fn matrices(operator: BinaryOperator, left: &Value, right: &Value) -> Result<Value> {
    use BinaryOperator::{Add, Multiply, Subtract};
    use Shape::{Matrix, Vector};
    let each = |shape: Shape, whole: &Value, make: &dyn Fn(usize, &Value) -> Result<Value>| {
        let parts = whole.parts().iter().enumerate().map(|(index, part)| make(index, part));
        Ok(Value::Composite(shape, parts.collect::<Result<_>>()?))
    };
    match (operator, left.shape(), right.shape()) {
        (Add | Subtract, Some(Matrix), Some(Matrix)) if left.has_shape_of(right) => {
            each(Matrix, left, &|index, column| binary(operator, column, &right.parts()[index]))
        }
        (Multiply, Some(Matrix), None) => each(Matrix, left, &|_, column| binary(Multiply, column, right)),
        (Multiply, None, Some(Matrix)) | (Multiply, Some(Matrix), Some(Matrix)) => {
            each(Matrix, right, &|_, column| binary(Multiply, left, column))
        }
        (Multiply, Some(Matrix), Some(Vector)) => each(Vector, &transpose(left), &|_, row| dot(row, right)),
        (Multiply, Some(Vector), Some(Matrix)) => each(Vector, right, &|_, column| dot(left, column)),
        _ => Err(Stop::Unknown),
    }
}

pub(super) fn transpose(matrix: &Value) -> Value {
    let row =
        |index: usize| Value::new(Shape::Vector, matrix.parts().iter().map(|column| column.parts()[index].clone()));
    Value::new(Shape::Matrix, (0..matrix.parts()[0].parts().len()).map(row))
}

/// Also takes scalars.
pub(super) fn dot(left: &Value, right: &Value) -> Result<Value> {
    if !left.has_shape_of(right) {
        return Err(Stop::Unknown);
    }
    let products = binary(BinaryOperator::Multiply, left, right)?.numbers()?;
    let mut sum = products[0];
    for &product in &products[1..] {
        sum = scalars(BinaryOperator::Add, sum, product)?;
    }
    Ok(sum.into())
}
