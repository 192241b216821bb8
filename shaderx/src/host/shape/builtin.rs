//! The shapes of scalars, arrays and this crate's own types.

use super::{Kind, Role, Sequence, ShaderLayout, Shape};
use crate::host::{F16, Matrix, Padded, PaddedArray, Padding};
use crate::layout::{Major, Scalar};

macro_rules! scalars {
    ($($ty:ident $scalar:ident),*) => {$(
        impl ShaderLayout for $ty {
            const SHAPE: &'static Shape = &Shape { size: size_of::<Self>(), kind: Kind::Scalar(Scalar::$scalar) };
        }
    )*};
}

scalars!(bool Bool, i8 I8, u8 U8, i16 I16, u16 U16, i32 I32, u32 U32, i64 I64, u64 U64, F16 F16, f32 F32, f64 F64);

const fn sequence(size: usize, role: Role, element: &'static Shape, len: usize, stride: usize) -> Shape {
    Shape { size, kind: Kind::Sequence(Sequence { role, element, len, stride }) }
}

/// Two to four scalars are a vector, and two to four float vectors a matrix.
impl<T: ShaderLayout, const N: usize> ShaderLayout for [T; N] {
    const SHAPE: &'static Shape = &{
        let role = match (N, T::SHAPE.kind) {
            (2..=4, Kind::Scalar(_)) => Role::Vector,
            (2..=4, Kind::Sequence(Sequence { role: Role::Vector, element, .. })) => match element.kind {
                Kind::Scalar(scalar) if scalar.is_float() => Role::Matrix(Major::Column),
                _ => Role::Array,
            },
            _ => Role::Array,
        };
        sequence(size_of::<Self>(), role, T::SHAPE, N, size_of::<T>())
    };
}

impl<const N: usize> ShaderLayout for Padding<N> {
    const SHAPE: &'static Shape = &Shape::padding::<Self>();
}

impl<T: ShaderLayout, S> ShaderLayout for Padded<T, S> {
    const SHAPE: &'static Shape = &T::SHAPE.resized::<Self>();
}

impl<T: ShaderLayout, const N: usize, const STRIDE: usize, S> ShaderLayout for PaddedArray<T, N, STRIDE, S> {
    const SHAPE: &'static Shape = &sequence(size_of::<Self>(), Role::Array, T::SHAPE, N, STRIDE);
}

impl<T: ShaderLayout, const C: usize, const R: usize, const CS: usize, const RS: usize, const LEN: usize> ShaderLayout
    for Matrix<T, C, R, CS, RS, LEN>
{
    const SHAPE: &'static Shape = &match RS {
        1 => sequence(size_of::<Self>(), Role::Matrix(Major::Column), <[T; R]>::SHAPE, C, CS * size_of::<T>()),
        _ => sequence(size_of::<Self>(), Role::Matrix(Major::Row), <[T; C]>::SHAPE, R, RS * size_of::<T>()),
    };
}
