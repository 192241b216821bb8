//! Values for WGSL overrides and Metal function constants.

use core::fmt;

use super::F16;

/// One specialization constant or override with its value, as `Overrides::constants` lists them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Constant {
    /// The specialization id, which is the index of the Metal function constant.
    pub id: u32,
    /// The key that sets it in WebGPU.
    pub wgsl_key: &'static str,
    /// The preprocessor macro that sets it on Metal, where a function constant cannot size an array.
    pub msl_macro: Option<&'static str>,
    /// The modules that declare it, as indices into [`Program::modules`](super::Program::modules).
    pub modules: &'static [usize],
    /// `None` leaves it to the shader.
    pub value: Option<Value>,
}

macro_rules! values {
    ($($variant:ident($ty:ty) = $metal_data_type:literal, |$value:ident| $to_f64:expr;)*) => {
        /// The value of a [`Constant`]. It displays as a literal for a preprocessor macro.
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum Value {
            $(#[doc = concat!("A value of `", stringify!($ty), "`.")] $variant($ty),)*
        }

        impl Value {
            /// The number that WebGPU takes.
            pub fn to_f64(self) -> f64 {
                match self {
                    $(Self::$variant($value) => $to_f64,)*
                }
            }

            /// The bytes that `MTLFunctionConstantValues` takes.
            pub fn bytes(&self) -> &[u8] {
                match self {
                    $(Self::$variant(value) => bytemuck::bytes_of(value),)*
                }
            }

            /// The raw value of its `MTLDataType`. Metal has no `f64`, which gives `MTLDataTypeNone`.
            pub const fn metal_data_type(self) -> usize {
                match self {
                    $(Self::$variant(_) => $metal_data_type,)*
                }
            }
        }

        $(impl From<$ty> for Value {
            fn from(value: $ty) -> Self {
                Self::$variant(value)
            }
        })*

        impl fmt::Display for Value {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                match self {
                    $(Self::$variant(value) => write!(f, "{value:?}"),)*
                }
            }
        }
    };
}

values! {
    Bool(bool) = 53, |value| value.into();
    I8(i8) = 45, |value| value.into();
    U8(u8) = 49, |value| value.into();
    I16(i16) = 37, |value| value.into();
    U16(u16) = 41, |value| value.into();
    I32(i32) = 29, |value| value.into();
    U32(u32) = 33, |value| value.into();
    I64(i64) = 81, |value| value as f64;
    U64(u64) = 85, |value| value as f64;
    F16(F16) = 16, |value| value.to_f32().into();
    F32(f32) = 3, |value| value.into();
    F64(f64) = 0, |value| value;
}
