//! `glam`'s vectors and matrices.

use super::{Matrix, foreign_vector};
use crate::ShaderLayout;
use crate::host::shape::Shape;

foreign_vector!(glam::Vec2: [f32; 2]);
foreign_vector!(glam::Vec3: [f32; 3]);
foreign_vector!(glam::Vec3A: [f32; 3]);
foreign_vector!(glam::Vec4: [f32; 4]);
foreign_vector!(glam::Quat: [f32; 4]);
foreign_vector!(glam::IVec2: [i32; 2]);
foreign_vector!(glam::IVec3: [i32; 3]);
foreign_vector!(glam::IVec4: [i32; 4]);
foreign_vector!(glam::UVec2: [u32; 2]);
foreign_vector!(glam::UVec3: [u32; 3]);
foreign_vector!(glam::UVec4: [u32; 4]);

macro_rules! matrices {
    ($($matrix:ident $columns:literal x $rows:literal),*) => {$(
        impl<const CS: usize, const RS: usize, const LEN: usize> From<glam::$matrix>
            for Matrix<f32, $columns, $rows, CS, RS, LEN>
        {
            #[inline]
            fn from(matrix: glam::$matrix) -> Self {
                Self::from_columns(matrix.to_cols_array_2d())
            }
        }

        impl<const CS: usize, const RS: usize, const LEN: usize> From<Matrix<f32, $columns, $rows, CS, RS, LEN>>
            for glam::$matrix
        {
            #[inline]
            fn from(matrix: Matrix<f32, $columns, $rows, CS, RS, LEN>) -> Self {
                Self::from_cols_array_2d(&matrix.to_columns())
            }
        }
    )*};
}

matrices!(Mat2 2 x 2, Mat3 3 x 3, Mat3A 3 x 3, Mat4 4 x 4, Affine2 3 x 2, Affine3A 4 x 3);

macro_rules! shaped_like {
    ($($matrix:ident $stored:ty),*) => {$(
        impl ShaderLayout for glam::$matrix {
            const SHAPE: &'static Shape = <$stored>::SHAPE;
        }
    )*};
}

shaped_like!(Mat2 super::Mat2, Mat3 Matrix<f32, 3, 3, 3, 1, 9>, Mat3A super::Mat3, Mat4 super::Mat4);
