//! The built-in functions of floats, and those that take any number.

use super::number::{Kind, Number, times_power_of_two};
use super::operators::{binary, dot, transpose};
use super::value::{Shape, Value};
use super::{Result, Stop, bits, invalid};
use crate::compiler::lists::CollectVec;
use crate::compiler::read::wgsl::syntax::BinaryOperator::{Add, Divide, Multiply, Subtract};

pub(super) fn call(name: &str, arguments: &[Value]) -> Result<Value> {
    match (name, arguments) {
        ("all" | "any", [value]) => {
            let flags: Vec<bool> = value.numbers()?.into_iter().map(Number::as_bool).collect::<Result<_>>()?;
            Ok(Number::Bool(if name == "all" { !flags.contains(&false) } else { flags.contains(&true) }).into())
        }
        ("select", [reject, accept, condition]) => select(reject, accept, condition),
        ("abs" | "sign", [_]) | ("min" | "max", [_, _]) | ("clamp", [_, _, _]) => {
            Value::zip(&Value::unify(arguments)?, &|numbers| of_any_number(name, numbers))
        }
        ("dot", [left @ Value::Composite(..), right]) => dot(left, right),
        ("ldexp", [value, exponent]) => ldexp(value, exponent),
        _ => match bits::call(name, arguments) {
            Some(result) => result,
            None => of_floats(name, &as_floats(arguments)?),
        },
    }
}

fn as_floats(arguments: &[Value]) -> Result<Vec<Value>> {
    let values = Value::unify(arguments)?;
    let kind = if values[0].kind().is_float() { values[0].kind() } else { Kind::AbstractFloat };
    values.iter().map(|value| value.with_kind(kind)).collect()
}

fn select(reject: &Value, accept: &Value, condition: &Value) -> Result<Value> {
    let mut operands = Value::unify(&[reject.clone(), accept.clone()])?;
    let len = reject.numbers()?.len();
    operands.push(match condition {
        Value::Scalar(flag) => Value::from_numbers(vec![*flag; len]),
        Value::Composite(..) => condition.clone(),
    });
    Value::zip(&operands, &|numbers| Ok(numbers[usize::from(numbers[2].as_bool()?)]))
}

fn of_any_number(name: &str, numbers: &[Number]) -> Result<Number> {
    let is_below = |a: Number, b: Number| match (a, b) {
        (Number::Integer(_, a), Number::Integer(_, b)) => a < b,
        _ => a.to_f64() < b.to_f64(),
    };
    match (name, numbers) {
        (_, [Number::Bool(_), ..]) | ("sign", [Number::Integer(Kind::U32, _)]) => Err(Stop::Unknown),
        ("abs", &[Number::Integer(kind, value)]) => Ok(Number::wrapping(kind, i128::from(value).abs())),
        ("abs", &[Number::Float(kind, value)]) => Ok(Number::Float(kind, value.abs())),
        ("sign", &[Number::Integer(kind, value)]) => Ok(Number::Integer(kind, value.signum())),
        ("sign", &[Number::Float(kind, value)]) => Number::float(kind, if value == 0.0 { 0.0 } else { value.signum() }),
        ("min", &[a, b]) => Ok(if is_below(b, a) { b } else { a }),
        ("max", &[a, b]) => Ok(if is_below(a, b) { b } else { a }),
        ("clamp", &[_, low, high]) if is_below(high, low) => invalid("the limits of `clamp` are the wrong way round"),
        ("clamp", &[value, low, high]) => of_any_number("min", &[of_any_number("max", &[value, low])?, high]),
        _ => Err(Stop::Unknown),
    }
}

fn of_floats(name: &str, arguments: &[Value]) -> Result<Value> {
    let kind = arguments[0].kind();
    let number = |value: f64| Value::from(Number::Float(kind, value));
    let are_alike = arguments.iter().all(|argument| argument.has_shape_of(&arguments[0]));
    let are_vectors = are_alike && arguments[0].shape() == Some(Shape::Vector);
    match (name, arguments) {
        ("length", [value]) => length(value),
        ("distance", [from, to]) if are_alike => length(&binary(Subtract, from, to)?),
        ("normalize", [vector]) if are_vectors => binary(Divide, vector, &length(vector)?),
        ("cross", [a, b]) if are_vectors && a.size() == 3 => {
            let turned = |vector: &Value, by: usize| {
                Value::new(Shape::Vector, (0..3).map(|index| vector.parts()[(index + by) % 3].clone()))
            };
            let product = |first, second| binary(Multiply, &turned(a, first), &turned(b, second));
            binary(Subtract, &product(1, 2)?, &product(2, 1)?)
        }
        ("faceForward", [vector, a, b]) if are_vectors => {
            binary(Multiply, vector, &number(if dot(a, b)?.scalar()?.to_f64() < 0.0 { 1.0 } else { -1.0 }))
        }
        ("reflect", [incident, normal]) if are_vectors => {
            let factor = binary(Multiply, &number(2.0), &dot(normal, incident)?)?;
            binary(Subtract, incident, &binary(Multiply, &factor, normal)?)
        }
        ("refract", [incident @ Value::Composite(..), normal, ratio @ Value::Scalar(_)]) => {
            refract(incident, normal, ratio)
        }
        ("mix", [from, to, weight]) if from.has_shape_of(to) && (are_alike || weight.shape().is_none()) => {
            from.numbers()?;
            let rest = binary(Subtract, &number(1.0), weight)?;
            binary(Add, &binary(Multiply, from, &rest)?, &binary(Multiply, to, weight)?)
        }
        ("transpose", [matrix @ Value::Composite(Shape::Matrix, _)]) => Ok(transpose(matrix)),
        ("determinant", [Value::Composite(Shape::Matrix, columns)]) if columns.len() == columns[0].size() => {
            determinant(&columns.iter().map(Value::parts).collect_vec())
        }
        ("modf", [value]) => {
            let whole = of_floats("trunc", arguments)?;
            Ok(Value::new(Shape::Modf, [binary(Subtract, value, &whole)?, whole, value.clone()]))
        }
        ("frexp", [value]) => {
            let integer = if kind.is_abstract() { Kind::AbstractInt } else { Kind::I32 };
            let fraction = Value::zip(arguments, &|only| Ok(Number::Float(kind, frexp(only[0].to_f64()).0)))?;
            let exponent =
                Value::zip(arguments, &|only| Ok(Number::Integer(integer, frexp(only[0].to_f64()).1.into())))?;
            Ok(Value::new(Shape::Frexp, [fraction, exponent, value.clone()]))
        }
        _ => Value::zip(arguments, &|numbers| {
            let numbers = numbers.iter().map(|number| number.to_f64()).collect_vec();
            Number::float(kind, of_components(name, &numbers)?)
        }),
    }
}

/// An argument outside a function's domain gives a NaN or an infinity, which the caller refuses.
fn of_components(name: &str, numbers: &[f64]) -> Result<f64> {
    Ok(match (name, numbers) {
        ("acos", [x]) => x.acos(),
        ("acosh", [x]) => x.acosh(),
        ("asin", [x]) => x.asin(),
        ("asinh", [x]) => x.asinh(),
        ("atan", [x]) => x.atan(),
        ("atan2", [y, x]) => y.atan2(*x),
        ("atanh", [x]) => x.atanh(),
        ("ceil", [x]) => x.ceil(),
        ("cos", [x]) => x.cos(),
        ("cosh", [x]) => x.cosh(),
        ("degrees", [x]) => x.to_degrees(),
        ("exp", [x]) => x.exp(),
        ("exp2", [x]) => x.exp2(),
        ("floor", [x]) => x.floor(),
        ("fma", [a, b, c]) => a * b + c,
        ("fract", [x]) => x - x.floor(),
        ("inverseSqrt", [x]) => x.sqrt().recip(),
        ("log", [x]) => x.ln(),
        ("log2", [x]) => x.log2(),
        ("pow", &[base, exponent]) if base < 0.0 || base == 0.0 && exponent <= 0.0 => f64::NAN,
        ("pow", [base, exponent]) => base.powf(*exponent),
        ("radians", [x]) => x.to_radians(),
        ("round", [x]) => x.round_ties_even(),
        ("saturate", [x]) => x.clamp(0.0, 1.0),
        ("sin", [x]) => x.sin(),
        ("sinh", [x]) => x.sinh(),
        ("smoothstep", [low, high, _]) if low == high => return invalid("the edges of `smoothstep` are equal"),
        ("smoothstep", [low, high, x]) => {
            let t = ((x - low) / (high - low)).clamp(0.0, 1.0);
            t * t * (3.0 - 2.0 * t)
        }
        ("sqrt", [x]) => x.sqrt(),
        ("step", [edge, x]) => (edge <= x).into(),
        ("tan", [x]) => x.tan(),
        ("tanh", [x]) => x.tanh(),
        ("trunc", [x]) => x.trunc(),
        _ => return Err(Stop::Unknown),
    })
}

fn length(value: &Value) -> Result<Value> {
    match value {
        Value::Scalar(number) => Ok(Number::Float(number.kind(), number.to_f64().abs()).into()),
        Value::Composite(..) => of_floats("sqrt", &[dot(value, value)?]),
    }
}

fn refract(incident: &Value, normal: &Value, ratio: &Value) -> Result<Value> {
    let (cosine, one) = (dot(normal, incident)?, Value::from(Number::Float(ratio.kind(), 1.0)));
    let sine_squared = binary(Subtract, &one, &binary(Multiply, &cosine, &cosine)?)?;
    let k = binary(Subtract, &one, &binary(Multiply, &binary(Multiply, ratio, ratio)?, &sine_squared)?)?;
    if k.scalar()?.to_f64() < 0.0 {
        return incident.map(&|number| Ok(Number::zero(number.kind())));
    }
    let along_normal = binary(Add, &binary(Multiply, ratio, &cosine)?, &of_floats("sqrt", &[k])?)?;
    binary(Subtract, &binary(Multiply, ratio, incident)?, &binary(Multiply, &along_normal, normal)?)
}

/// Expands along the first row.
fn determinant(columns: &[&[Value]]) -> Result<Value> {
    if let [[only]] = columns {
        return Ok(only.clone());
    }
    let mut sum = Value::from(Number::zero(columns[0][0].kind()));
    for (index, column) in columns.iter().enumerate() {
        let mut minor = columns.iter().map(|column| &column[1..]).collect_vec();
        minor.remove(index);
        let term = binary(Multiply, &column[0], &determinant(&minor)?)?;
        sum = binary(if index % 2 == 0 { Add } else { Subtract }, &sum, &term)?;
    }
    Ok(sum)
}

/// A fraction from a half up to one, and the power of two that it is multiplied by.
fn frexp(value: f64) -> (f64, i32) {
    let (mut fraction, mut exponent) = (value, 0);
    while fraction.abs() >= 1.0 {
        (fraction, exponent) = (fraction / 2.0, exponent + 1);
    }
    while fraction != 0.0 && fraction.abs() < 0.5 {
        (fraction, exponent) = (fraction * 2.0, exponent - 1);
    }
    (fraction, exponent)
}

fn ldexp(value: &Value, exponent: &Value) -> Result<Value> {
    let mut operands = [as_floats(std::slice::from_ref(value))?.remove(0), exponent.clone()];
    if !value.kind().is_abstract() || !exponent.kind().is_abstract() {
        operands = [operands[0].concrete()?, exponent.with_kind(Kind::I32)?];
    }
    Value::zip(&operands, &|pair| {
        let (kind, exponent) = (pair[0].kind(), pair[1].as_integer()?);
        let highest = match kind {
            Kind::F16 => 16,
            Kind::F32 => 128,
            _ => 1024,
        };
        if exponent > highest {
            return invalid(format!("the exponent of `ldexp` is above {highest}"));
        }
        Number::float(kind, times_power_of_two(pair[0].to_f64(), exponent.max(i32::MIN.into()) as i32))
    })
}
