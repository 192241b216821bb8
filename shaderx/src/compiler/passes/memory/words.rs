//! Reads a uniform buffer by byte offsets, where the target has no type with its layout.

use super::access::{Place, assemble};
use crate::compiler::ir::{Builder, Cursor, Length, Math, Member, Module, Op, Struct, Table, Type, TypeId, ValueId};
use crate::layout::Scalar;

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

pub(super) fn load(
    b: &mut Builder<'_>,
    place: &Place,
    block: TypeId,
    indices: &[ValueId],
    natural: &Table<TypeId>,
) -> ValueId {
    let cursor = Cursor::at(b, block, indices);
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
