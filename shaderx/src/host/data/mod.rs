//! Values that have a shader's bytes where no plain Rust type does.

#[cfg(any(feature = "glam-0.32", feature = "glam-0.33", feature = "glam-0.34"))]
mod from_glam;
#[cfg(feature = "mint")]
mod from_mint;
mod half;
mod matrix;
mod padded;
mod runtime_sized;
#[cfg(feature = "serde")]
mod with_serde;

pub use self::half::F16;
pub use self::matrix::{Mat2, Mat3, Mat4, Matrix};
pub use self::padded::{Padded, PaddedArray, Padding};
pub use self::runtime_sized::RuntimeSized;
#[cfg(feature = "serde")]
pub use self::with_serde::long_array;

/// Lets a vector type of another crate fill padded elements, and stand in a checked struct.
#[allow(unused_macros, reason = "only the features for glam and mint use it")]
macro_rules! foreign_vector {
    ($vector:ty: [$scalar:ty; $len:literal] $(, $param:ident)?) => {
        impl<$($param: bytemuck::Pod,)? S: bytemuck::Pod> From<$vector> for $crate::host::Padded<[$scalar; $len], S> {
            #[inline]
            fn from(vector: $vector) -> Self {
                Into::<[$scalar; $len]>::into(vector).into()
            }
        }

        impl<$($param: bytemuck::Pod,)? const N: usize, const STRIDE: usize, S: bytemuck::Pod> From<[$vector; N]>
            for $crate::host::PaddedArray<[$scalar; $len], N, STRIDE, S>
        {
            #[inline]
            fn from(vectors: [$vector; N]) -> Self {
                vectors.map(Into::<[$scalar; $len]>::into).into()
            }
        }

        impl$(<$param: $crate::ShaderLayout>)? $crate::ShaderLayout for $vector {
            const SHAPE: &'static $crate::host::shape::Shape = &<[$scalar; $len]>::SHAPE.resized::<Self>();
        }
    };
}

#[allow(unused_imports, reason = "as above")]
use foreign_vector;
