//! Checks a struct against one that was generated from a shader.

use super::mismatch::attempt;
use super::{Field, Kind, Mismatch, Role, Sequence, Shape};
use crate::host::same_text;
use crate::layout::Major;

/// Finds the first value of the struct `name` that is not as the struct `block_name` has it.
///
/// A field is compared with the member of the same name, or else with the one in the same position.
///
/// # Errors
/// If there is one, or a member has no field, or the sizes differ.
pub const fn check_block(name: &str, shape: &Shape, block_name: &str, block: &Shape) -> Result<(), Mismatch> {
    let path = Mismatch::at(name);
    attempt!(Block(block_name).check(shape, block, 0, path));
    if shape.size == block.size { Ok(()) } else { Err(path.missized(shape.size, block_name, block.size)) }
}

/// The name of the struct that is right.
#[derive(Clone, Copy)]
pub(super) struct Block<'a>(pub &'a str);

impl Block<'_> {
    /// Compares the insides of two values that both start at `base`.
    pub const fn check(self, actual: &Shape, expected: &Shape, base: usize, path: Mismatch) -> Result<(), Mismatch> {
        match (actual.kind, expected.kind) {
            (Kind::Scalar(ours), Kind::Scalar(theirs)) if ours as u8 == theirs as u8 => Ok(()),
            (Kind::Struct(fields), Kind::Struct(members)) => {
                attempt!(self.check_fields(fields, members, base, path));
                self.check_coverage(fields, members, base, path)
            }
            (Kind::Sequence(ours), Kind::Sequence(theirs)) if is_flattened(&ours, &theirs) => Ok(()),
            (Kind::Sequence(ours), Kind::Sequence(theirs))
                if ours.len == theirs.len && !is_transposed(&ours, &theirs) =>
            {
                let element = without_spare_components(ours.element, theirs.element);
                attempt!(self.check(&element, theirs.element, base, path.text("[0]")));
                if ours.len > 1 && ours.stride != theirs.stride {
                    return Err(path.text("[1]").misplaced(base + ours.stride, self.0, base + theirs.stride));
                }
                Ok(())
            }
            _ => {
                Err(describe(describe(path.text("` is "), actual).text(", but ").text(self.0).text(" has "), expected))
            }
        }
    }

    const fn check_fields(
        self,
        fields: &[Field],
        members: &[Field],
        base: usize,
        path: Mismatch,
    ) -> Result<(), Mismatch> {
        let (mut index, mut next_member) = (0, 0);
        while index < fields.len() {
            let field = &fields[index];
            if !field.is_padding() {
                let path = path.in_field(index, field.name);
                let Some(found) = counterpart(field, members, next_member) else {
                    return Err(path.text("` has no counterpart in ").text(self.0));
                };
                let member = &members[found];
                if field.offset != member.offset {
                    return Err(path.misplaced(base + field.offset, self.0, base + member.offset));
                }
                attempt!(self.check(field.shape, member.shape, base + field.offset, path));
                next_member = found + 1;
            }
            index += 1;
        }
        Ok(())
    }

    const fn check_coverage(
        self,
        fields: &[Field],
        members: &[Field],
        base: usize,
        path: Mismatch,
    ) -> Result<(), Mismatch> {
        let (mut index, mut field) = (0, 0);
        while index < members.len() {
            let member = &members[index];
            while field < fields.len() && (fields[field].is_padding() || fields[field].offset < member.offset) {
                field += 1;
            }
            let covered = field < fields.len() && fields[field].offset == member.offset;
            if !covered && !may_be_left_out(member) {
                let missing = path.text("` has no field for `").text(member.name).text("`, which ").text(self.0);
                return Err(missing.text(" puts at offset ").number(base + member.offset));
            }
            index += 1;
        }
        Ok(())
    }
}

const fn counterpart(field: &Field, members: &[Field], next: usize) -> Option<usize> {
    let mut index = 0;
    while index < members.len() {
        if same_text(members[index].name, field.name) {
            return Some(index);
        }
        index += 1;
    }
    index = next;
    while index < members.len() {
        let member = &members[index];
        if !may_be_left_out(member) || (!member.is_padding() && member.offset == field.offset) {
            return Some(index);
        }
        index += 1;
    }
    None
}

const fn may_be_left_out(member: &Field) -> bool {
    member.is_padding() || is_padding_name(member.name)
}

/// Shaders often spell out their padding, as members called `pad0` or `_padding`. `field` is the name in Rust.
pub const fn is_padding_name(field: &str) -> bool {
    matches!(
        field.as_bytes(),
        [b'p', b'a', b'd'] | [b'p', b'a', b'd', b'0'..=b'9', ..] | [b'p', b'a', b'd', b'd', b'i', b'n', b'g', ..]
    )
}

const fn is_transposed(a: &Sequence, b: &Sequence) -> bool {
    matches!(
        (a.role, b.role),
        (Role::Matrix(Major::Column), Role::Matrix(Major::Row))
            | (Role::Matrix(Major::Row), Role::Matrix(Major::Column))
    )
}

/// Whether `ours` is a matrix without padding as one array, like `[f32; 16]`.
const fn is_flattened(ours: &Sequence, theirs: &Sequence) -> bool {
    let (Role::Matrix(Major::Column), Kind::Sequence(column)) = (theirs.role, theirs.element.kind) else {
        return false;
    };
    matches!((ours.element.kind, column.element.kind), (Kind::Scalar(a), Kind::Scalar(b)) if a as u8 == b as u8)
        && ours.len == theirs.len * column.len
        && ours.stride == column.stride
        && theirs.stride == column.len * column.stride
}

/// An element may be a longer vector than the shader's: `[[f32; 4]; 3]` is a padded `mat3`.
const fn without_spare_components(ours: &Shape, theirs: &Shape) -> Shape {
    match (ours.kind, theirs.kind) {
        (Kind::Sequence(long @ Sequence { role: Role::Vector, .. }), Kind::Sequence(short))
            if matches!(short.role, Role::Vector) && long.len > short.len =>
        {
            Shape { size: ours.size, kind: Kind::Sequence(Sequence { len: short.len, ..long }) }
        }
        _ => *ours,
    }
}

const fn describe(message: Mismatch, shape: &Shape) -> Mismatch {
    let sequence = match shape.kind {
        Kind::Padding => return message.text("padding"),
        Kind::Scalar(scalar) => return message.text("`").text(scalar.name()).text("`"),
        Kind::Struct(_) => return message.text("a struct"),
        Kind::Sequence(sequence) => sequence,
    };
    match sequence.role {
        Role::Vector | Role::PackedVector => message.text("a vector of ").number(sequence.len),
        Role::Matrix(Major::Column) => message.text("a matrix stored as ").number(sequence.len).text(" columns"),
        Role::Matrix(Major::Row) => message.text("a matrix stored as ").number(sequence.len).text(" rows"),
        Role::Array => message.text("an array of ").number(sequence.len),
    }
}
