//! Checks a struct against a language's layout rules.

use super::mismatch::attempt;
use super::{Field, Kind, Mismatch, Role, Sequence, Shape};
use crate::layout::{Layout, Major, Rule};

/// Finds the first value of the struct `name` that is not where `rule` puts it.
///
/// # Errors
/// If there is one, or the struct's size differs.
pub const fn check_rule(name: &str, shape: &Shape, rule: Rule) -> Result<(), Mismatch> {
    let path = Mismatch::at(name);
    attempt!(check(shape, rule, 0, path));
    let expected = layout(shape, rule).size as usize;
    // WGSL pads a struct to 16 bytes only to nest it in a uniform buffer.
    let unnested = match (rule, shape.kind) {
        (Rule::WgslUniform, Kind::Struct(fields)) => place(fields, rule, Rule::WgslStorage).size as usize,
        _ => expected,
    };
    if shape.size == expected || shape.size == unnested {
        Ok(())
    } else {
        Err(path.missized(shape.size, rule_name(rule), unnested))
    }
}

/// Checks the inside of a value that is known to start at the right offset, `base`.
const fn check(shape: &Shape, rule: Rule, base: usize, path: Mismatch) -> Result<(), Mismatch> {
    match shape.kind {
        Kind::Scalar(scalar) if rule.scalar(scalar).size as usize != shape.size => {
            Err(path.text("` is a one-byte `bool`, but ").text(rule_name(rule)).text(" stores four bytes: use `u32`"))
        }
        Kind::Padding | Kind::Scalar(_) => Ok(()),
        Kind::Sequence(sequence) => {
            attempt!(check(sequence.element, rule, base, path.text("[0]")));
            let expected = stride(&sequence, rule);
            if sequence.len > 1 && sequence.stride != expected {
                return Err(path.text("[1]").misplaced(base + sequence.stride, rule_name(rule), base + expected));
            }
            Ok(())
        }
        Kind::Struct(fields) => check_fields(fields, rule, base, path),
    }
}

const fn check_fields(fields: &[Field], rule: Rule, base: usize, path: Mismatch) -> Result<(), Mismatch> {
    let mut structure = rule.structure();
    let mut index = 0;
    while index < fields.len() {
        let field = &fields[index];
        if !field.is_padding() {
            let path = path.in_field(index, field.name);
            let expected = structure.push(layout(field.shape, rule)) as usize;
            if field.offset != expected {
                return Err(path.misplaced(base + field.offset, rule_name(rule), base + expected));
            }
            attempt!(check(field.shape, rule, base + expected, path));
        }
        index += 1;
    }
    Ok(())
}

const fn layout(shape: &Shape, rule: Rule) -> Layout {
    match shape.kind {
        Kind::Padding => Layout { size: shape.size as u32, align: 1 },
        Kind::Scalar(scalar) => rule.scalar(scalar),
        Kind::Struct(fields) => place(fields, rule, rule),
        Kind::Sequence(Sequence { role, element, len, .. }) => match (role, element.kind) {
            (Role::PackedVector, Kind::Scalar(scalar)) if matches!(rule, Rule::Metal) => {
                rule.packed_vector(scalar, len as u32)
            }
            (Role::Vector | Role::PackedVector, Kind::Scalar(scalar)) => rule.vector(scalar, len as u32),
            (
                Role::Matrix(_),
                Kind::Sequence(Sequence { element: &Shape { kind: Kind::Scalar(scalar), .. }, len: stored, .. }),
            ) => rule.matrix(scalar, len as u32, stored as u32, Major::Column),
            _ => rule.array(layout(element, rule), len as u32),
        },
    }
}

/// The layout of a struct that follows `outer`, around fields that follow `rule`.
const fn place(fields: &[Field], rule: Rule, outer: Rule) -> Layout {
    let mut structure = outer.structure();
    let mut index = 0;
    while index < fields.len() {
        if !fields[index].is_padding() {
            structure.push(layout(fields[index].shape, rule));
        }
        index += 1;
    }
    structure.finish()
}

const fn stride(sequence: &Sequence, rule: Rule) -> usize {
    let element = layout(sequence.element, rule);
    let whole = Shape { size: 0, kind: Kind::Sequence(*sequence) };
    match sequence.role {
        Role::Vector | Role::PackedVector => element.size as usize,
        Role::Matrix(_) => layout(&whole, rule).size as usize / sequence.len,
        Role::Array => rule.array_stride(element) as usize,
    }
}

const fn rule_name(rule: Rule) -> &'static str {
    match rule {
        Rule::Std140 => "std140",
        Rule::Std430 => "std430",
        Rule::Scalar => "scalar",
        Rule::WgslUniform => "wgsl_uniform",
        Rule::WgslStorage => "wgsl_storage",
        Rule::Metal => "metal",
    }
}
