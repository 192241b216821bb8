//! Where a part of a buffer's declared type lies, in bytes.

use super::{Builder, Op, Type, TypeId, ValueId};
use crate::layout::{Major, Scalar};

/// A declared type at a byte offset.
#[derive(Clone, Copy)]
pub(crate) struct Cursor {
    pub ty: TypeId,
    /// The offset is the sum of these two.
    pub fixed: u32,
    pub dynamic: Option<ValueId>,
    /// The layout of any matrix inside.
    matrix: (Major, u32),
    /// The distance between components, in a column of a row-major matrix.
    component_stride: Option<u32>,
}

impl Cursor {
    /// The part of a block that the indices of an access chain lead to.
    pub fn at(b: &mut Builder<'_>, block: TypeId, indices: &[ValueId]) -> Self {
        let start = Self { ty: block, fixed: 0, dynamic: None, matrix: (Major::Column, 0), component_stride: None };
        indices.iter().fold(start, |cursor, &index| cursor.step(b, index))
    }

    pub fn step(self, b: &mut Builder<'_>, index: ValueId) -> Self {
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
                return Self { fixed: self.fixed.wrapping_add(member.offset.unwrap_or(0)), matrix, ..next };
            }
        };
        if let Some(index) = b.index(index) {
            return Self { fixed: self.fixed.wrapping_add(index.wrapping_mul(stride)), ..next };
        }
        let index = b.resize(index, Scalar::U32);
        let bytes = b.binary_with(Op::IMul, index, stride.into());
        Self { dynamic: Some(self.dynamic.map_or(bytes, |earlier| b.binary(Op::IAdd, earlier, bytes))), ..next }
    }
}
