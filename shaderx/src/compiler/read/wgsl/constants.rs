//! The module's scalar constants.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use naga::{Expression, Handle, Literal};

use super::scan::Item;
use crate::compiler::model::{Constant, Value};
use crate::layout::Scalar;

/// The scalar constants in the order of their declarations.
pub(super) fn find(text: &str, items: &[Item], module: &naga::Module) -> Vec<Constant> {
    let declarations: Vec<_> = items.iter().filter(|item| item.keyword(text) == "const").collect();
    let typed = Constants::of(module);
    let numbers: BTreeMap<_, _> =
        declarations.iter().filter_map(|item| plain_number(&text[item.span.clone()])).collect();
    let mut untyped = untyped_scalars(text, &declarations, &typed);
    untyped.retain(|name| !numbers.contains_key(name));
    let probes = probe(text, items, &untyped);
    let probes = probes.as_ref().map(Constants::of);
    let value_of = |name: &str| match typed.literal(name) {
        Some(literal) => value(literal),
        None => concretize(numbers.get(name).copied().or_else(|| probed(probes.as_ref()?, name))?),
    };
    let names = declarations.iter().filter_map(|item| item.operands(text).next());
    names.filter_map(|name| Some(Constant { name: name.to_owned(), value: value_of(name)? })).collect()
}

/// The constants that naga keeps, each with its value if it is a scalar.
struct Constants<'m>(BTreeMap<&'m str, Option<Literal>>);

impl<'m> Constants<'m> {
    fn of(module: &'m naga::Module) -> Self {
        let named = module.constants.iter().filter_map(|(_, it)| Some((it.name.as_deref()?, literal(module, it.init))));
        Self(named.collect())
    }

    fn literal(&self, name: &str) -> Option<Literal> {
        *self.0.get(name)?
    }
}

pub(super) fn literal(module: &naga::Module, expression: Handle<Expression>) -> Option<Literal> {
    match module.global_expressions[expression] {
        Expression::Literal(literal) => Some(literal),
        Expression::Constant(constant) => literal(module, module.constants[constant].init),
        Expression::ZeroValue(ty) => match module.types[ty].inner {
            naga::TypeInner::Scalar(scalar) => Literal::zero(scalar),
            _ => None,
        },
        _ => None,
    }
}

pub(super) fn value(literal: Literal) -> Option<Value> {
    let (scalar, bits) = match literal {
        Literal::Bool(value) => (Scalar::Bool, value.into()),
        Literal::I16(value) => (Scalar::I16, value.cast_unsigned().into()),
        Literal::U16(value) => (Scalar::U16, value.into()),
        Literal::I32(value) => (Scalar::I32, value.cast_unsigned().into()),
        Literal::U32(value) => (Scalar::U32, value.into()),
        Literal::I64(value) => (Scalar::I64, value.cast_unsigned()),
        Literal::U64(value) => (Scalar::U64, value),
        Literal::F16(value) => (Scalar::F16, value.to_bits().into()),
        Literal::F32(value) => (Scalar::F32, value.to_bits().into()),
        Literal::F64(value) => (Scalar::F64, value.to_bits()),
        Literal::AbstractInt(_) | Literal::AbstractFloat(_) => return None,
    };
    Some(Value { scalar, bits })
}

/// The constants of an abstract type, such as `const N = 4`, that are made of scalars alone.
fn untyped_scalars<'t>(text: &'t str, declarations: &[&Item], typed: &Constants) -> Vec<&'t str> {
    let mut untyped: Vec<Vec<&str>> = declarations.iter().map(|item| item.operands(text).collect()).collect();
    untyped.retain(|tokens| !typed.0.contains_key(tokens[0]));
    let mut composites = BTreeSet::new();
    loop {
        let is_composite = |token: &&str| {
            matches!(token.as_bytes(), [b'v', b'e', b'c', b'2'..=b'4'] | [b'm', b'a', b't', _, b'x', _] | b"array")
                || matches!(*token, "modf" | "frexp")
                || composites.contains(token)
        };
        let found: Vec<_> = untyped.extract_if(.., |tokens| tokens.iter().any(is_composite)).collect();
        if found.is_empty() {
            return untyped.into_iter().map(|tokens| tokens[0]).collect();
        }
        composites.extend(found.into_iter().map(|tokens| tokens[0]));
    }
}

/// naga drops abstract constants, so it reads the constants again with typed ones that tell of them.
fn probe(text: &str, items: &[Item], names: &[&str]) -> Option<naga::Module> {
    if names.is_empty() {
        return None;
    }
    let mut source = String::from("enable wgpu_f64;\n");
    let is_needed = |item: &&Item| matches!(item.keyword(text), "enable" | "const" | "alias" | "struct");
    source.extend(items.iter().filter(is_needed).map(|item| &text[item.span.clone()]));
    for name in names {
        _ = write!(source, "const shaderx_value_{name} = f64({name});");
        _ = write!(source, "const shaderx_is_integer_{name} = ({name} * 0 + 1) / 2 == 0;");
    }
    naga::front::wgsl::parse_str(&source).ok()
}

/// The value of an abstract constant, and whether it is an integer.
type Number = (f64, bool);

/// Reads `const NAME = NUMBER;`, which most are. A probe takes time that grows with the square of their count.
fn plain_number(declaration: &str) -> Option<(&str, Number)> {
    let (name, digits) = declaration.strip_prefix("const")?.strip_suffix(';')?.split_once('=')?;
    let digits = Some(digits.trim()).filter(|it| it.ends_with(|c: char| c.is_ascii_digit() || c == '.'))?;
    Some((name.trim(), (digits.parse().ok()?, !digits.contains(['.', 'e', 'E']))))
}

fn probed(probes: &Constants, name: &str) -> Option<Number> {
    let Literal::F64(number) = probes.literal(&format!("shaderx_value_{name}"))? else { return None };
    Some((number, probes.literal(&format!("shaderx_is_integer_{name}"))? == Literal::Bool(true)))
}

/// An abstract constant gets the type that `let` would give it, or else the first that holds it.
fn concretize((number, is_integer): Number) -> Option<Value> {
    let integer = number as i64;
    value(match is_integer {
        true if number.abs() >= 2f64.powi(53) => return None,
        true => {
            let narrow = integer.try_into().map(Literal::I32).or(integer.try_into().map(Literal::U32));
            narrow.unwrap_or(Literal::I64(integer))
        }
        _ if (number as f32).is_finite() => Literal::F32(number as f32),
        _ => Literal::F64(number),
    })
}
