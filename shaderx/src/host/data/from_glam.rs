//! `glam`'s vectors and matrices, for each release whose feature is on.

use super::{Matrix, foreign_vector};
use crate::ShaderLayout;
use crate::host::shape::Shape;
use crate::host::shape::fields::vector::Plain;

macro_rules! matrices {
    ($glam:ident: $($matrix:ident $columns:literal x $rows:literal),*) => {$(
        impl<const CS: usize, const RS: usize, const LEN: usize> From<$glam::$matrix>
            for Matrix<f32, $columns, $rows, CS, RS, LEN>
        {
            #[inline]
            fn from(matrix: $glam::$matrix) -> Self {
                Self::from_columns(matrix.to_cols_array_2d())
            }
        }

        impl<const CS: usize, const RS: usize, const LEN: usize> From<Matrix<f32, $columns, $rows, CS, RS, LEN>>
            for $glam::$matrix
        {
            #[inline]
            fn from(matrix: Matrix<f32, $columns, $rows, CS, RS, LEN>) -> Self {
                Self::from_cols_array_2d(&matrix.to_columns())
            }
        }
    )*};
}

macro_rules! shaped_like {
    ($glam:ident: $($matrix:ident $stored:ty),*) => {$(
        impl ShaderLayout for $glam::$matrix {
            const SHAPE: &'static Shape = <$stored>::SHAPE;
        }
    )*};
}

macro_rules! plain {
    ($glam:ident: $($ty:ident)*) => {$(
        // SAFETY: it is numbers of one type with nothing between or after them.
        unsafe impl Plain for $glam::$ty {}
    )*};
}

macro_rules! release {
    ($glam:ident) => {
        foreign_vector!($glam::Vec2: [f32; 2]);
        foreign_vector!($glam::Vec3: [f32; 3]);
        foreign_vector!($glam::Vec3A: [f32; 3]);
        foreign_vector!($glam::Vec4: [f32; 4]);
        foreign_vector!($glam::Quat: [f32; 4]);
        foreign_vector!($glam::IVec2: [i32; 2]);
        foreign_vector!($glam::IVec3: [i32; 3]);
        foreign_vector!($glam::IVec4: [i32; 4]);
        foreign_vector!($glam::UVec2: [u32; 2]);
        foreign_vector!($glam::UVec3: [u32; 3]);
        foreign_vector!($glam::UVec4: [u32; 4]);
        matrices!($glam: Mat2 2 x 2, Mat3 3 x 3, Mat3A 3 x 3, Mat4 4 x 4, Affine2 3 x 2, Affine3A 4 x 3);
        shaped_like!($glam: Mat2 super::Mat2, Mat3 Matrix<f32, 3, 3, 3, 1, 9>, Mat3A super::Mat3, Mat4 super::Mat4);
        plain!($glam: Vec2 Vec3 Vec4 IVec2 IVec3 IVec4 UVec2 UVec3 UVec4 Mat4);
    };
}

#[cfg(feature = "glam-0.32")]
release!(glam_0_32);
#[cfg(feature = "glam-0.33")]
release!(glam_0_33);
#[cfg(feature = "glam-0.34")]
release!(glam_0_34);
