//! `mint`'s vectors and matrices, whose names give the rows first.

use bytemuck::Pod;

use super::{Matrix, foreign_vector};
use crate::ShaderLayout;
use crate::host::shape::Shape;
use crate::host::shape::fields::vector::Plain;

foreign_vector!(mint::Vector2<T>: [T; 2], T);
foreign_vector!(mint::Vector3<T>: [T; 3], T);
foreign_vector!(mint::Vector4<T>: [T; 4], T);
foreign_vector!(mint::Point2<T>: [T; 2], T);
foreign_vector!(mint::Point3<T>: [T; 3], T);

impl ShaderLayout for mint::ColumnMatrix4<f32> {
    const SHAPE: &'static Shape = super::Mat4::SHAPE;
}

// SAFETY: each is `repr(C)`, with fields of one `Pod` type.
unsafe impl<T: Pod + ShaderLayout> Plain for mint::Vector2<T> {}
// SAFETY: as above.
unsafe impl<T: Pod + ShaderLayout> Plain for mint::Vector3<T> {}
// SAFETY: as above.
unsafe impl<T: Pod + ShaderLayout> Plain for mint::Vector4<T> {}
// SAFETY: as above.
unsafe impl Plain for mint::ColumnMatrix4<f32> {}

macro_rules! matrices {
    ($($columns:literal x $rows:literal: $by_column:ident $by_row:ident,)*) => {$(
        matrices!(@one $columns $rows $by_column through $by_column);
        matrices!(@one $columns $rows $by_row through $by_column);
    )*};
    (@one $columns:literal $rows:literal $matrix:ident through $by_column:ident) => {
        impl<T: Pod, const CS: usize, const RS: usize, const LEN: usize> From<mint::$matrix<T>>
            for Matrix<T, $columns, $rows, CS, RS, LEN>
        {
            #[inline]
            fn from(matrix: mint::$matrix<T>) -> Self {
                Self::from_columns(mint::$by_column::from(matrix).into())
            }
        }

        impl<T: Pod, const CS: usize, const RS: usize, const LEN: usize> From<Matrix<T, $columns, $rows, CS, RS, LEN>>
            for mint::$matrix<T>
        {
            #[inline]
            fn from(matrix: Matrix<T, $columns, $rows, CS, RS, LEN>) -> Self {
                mint::$by_column::from(matrix.to_columns()).into()
            }
        }
    };
}

matrices! {
    2 x 2: ColumnMatrix2 RowMatrix2,
    2 x 3: ColumnMatrix3x2 RowMatrix3x2,
    2 x 4: ColumnMatrix4x2 RowMatrix4x2,
    3 x 2: ColumnMatrix2x3 RowMatrix2x3,
    3 x 3: ColumnMatrix3 RowMatrix3,
    3 x 4: ColumnMatrix4x3 RowMatrix4x3,
    4 x 2: ColumnMatrix2x4 RowMatrix2x4,
    4 x 3: ColumnMatrix3x4 RowMatrix3x4,
    4 x 4: ColumnMatrix4 RowMatrix4,
}
