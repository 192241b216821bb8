//! Reads a uniform buffer by byte offsets, where the target has no type with its layout.

use super::access::{Place, assemble};
use crate::compiler::ir::{Builder, Length, Math, Member, Module, Op, Struct, Table, Type, TypeId, ValueId};
use crate::layout::{Major, Scalar};

const ROW_BYTES: u32 = 16;

pub(super) fn can_read(module: &Module, block: TypeId) -> bool {
    !module.contains_type(
        block,
        |ty| matches!(ty, Type::Numeric(scalar, _) if scalar.size() != 4 && scalar != Scalar::F16),
    )
}

pub(super) fn storage_type(module: &mut Module, block: TypeId, size: u32) -> TypeId {
    let (element, len) = (module.vector(Scalar::U32, 4), Length::Fixed(size.div_ceil(ROW_BYTES)));
    let rows = module.intern(Type::Array { element, len, stride: Some(ROW_BYTES) });
    let members = vec![Member { offset: Some(0), ..Member::new("words".into(), rows) }];
    module.intern_struct(Struct::new(module.structure(block).name.clone(), members))
}

/// A declared type at a byte offset.
#[derive(Clone, Copy)]
struct Cursor {
    ty: TypeId,
    fixed: u32,
    dynamic: Option<ValueId>,
    /// The layout of any matrix inside.
    matrix: (Major, u32),
    /// The distance between components, in a column of a row-major matrix.
    component_stride: Option<u32>,
}

impl Cursor {
    fn step(self, b: &mut Builder<'_>, index: ValueId) -> Self {
        let mut next = Self { ty: b.indexed(self.ty, index), component_stride: None, ..self };
        let stride = match (b.ty(self.ty), self.matrix) {
            (Type::Array { stride, .. }, _) => stride.unwrap_or(0),
            (Type::Matrix { .. }, (Major::Column, stride)) => stride,
            (Type::Matrix { scalar, .. }, (Major::Row, stride)) => {
                next.component_stride = Some(stride);
                scalar.size()
            }
            (Type::Numeric(scalar, _), _) => self.component_stride.unwrap_or(scalar.size()),
            _ => {
                let member = &b.members(self.ty)[b.index(index).unwrap_or(0) as usize];
                let matrix = (member.major, member.matrix_stride.unwrap_or(0));
                return Self { fixed: self.fixed + member.offset.unwrap_or(0), matrix, ..next };
            }
        };
        if let Some(index) = b.index(index) {
            return Self { fixed: self.fixed + index * stride, ..next };
        }
        let index = b.resize(index, Scalar::U32);
        let bytes = b.binary_with(Op::IMul, index, stride.into());
        Self { dynamic: Some(self.dynamic.map_or(bytes, |earlier| b.binary(Op::IAdd, earlier, bytes))), ..next }
    }
}

pub(super) fn load(
    b: &mut Builder<'_>,
    place: &Place,
    block: TypeId,
    indices: &[ValueId],
    natural: &Table<TypeId>,
) -> ValueId {
    let start = Cursor { ty: block, fixed: 0, dynamic: None, matrix: (Major::Column, 0), component_stride: None };
    let cursor = indices.iter().fold(start, |cursor, &index| cursor.step(b, index));
    read(b, place, cursor, natural)
}

fn read(b: &mut Builder<'_>, place: &Place, cursor: Cursor, natural: &Table<TypeId>) -> ValueId {
    let Type::Numeric(scalar, 1) = b.ty(cursor.ty) else {
        return assemble(b, natural[cursor.ty], &mut |b, index| {
            let part = cursor.step(b, index);
            read(b, place, part, natural)
        });
    };
    let offset = cursor.dynamic.map(|dynamic| b.binary_with(Op::IAdd, dynamic, cursor.fixed.into()));
    let mut bit_field = |shift: u32, mask: u32| match offset {
        Some(offset) => {
            let shifted = b.binary_with(Op::ShiftRightLogical, offset, shift.into());
            if mask == u32::MAX { shifted } else { b.binary_with(Op::BitwiseAnd, shifted, mask.into()) }
        }
        None => b.uint(cursor.fixed >> shift & mask),
    };
    let (row, column, half) = (bit_field(4, u32::MAX), bit_field(2, 3), bit_field(1, 1));
    let indices = [b.uint(0), row, column];
    let pointer = place.pointer(b, &indices);
    let word = b.load(pointer);
    if scalar != Scalar::F16 {
        return b.bitcast(word, scalar);
    }
    let pair = b.vector(Scalar::F32, 2);
    let pair = b.math_as(Math::UnpackHalf2x16, pair, &[word]);
    let single = b.index_value(pair, &[half]);
    b.resize(single, scalar)
}
