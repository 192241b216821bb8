//! The values of macros and constants.

use std::fmt;

use serde::de::{Deserialize, Deserializer, Error, Visitor};

/// The value of a macro or a constant: a boolean, a number or text. Make one with `into`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Value {
    /// On or off.
    Bool(bool),
    /// A number or other text, as the shader sees it.
    Text(String),
}

impl Value {
    /// What a macro is defined as. One that is off stays undefined, so that `#ifdef` works too.
    pub(crate) fn as_macro(&self) -> Option<&str> {
        match self {
            Self::Bool(on) => on.then_some("1"),
            Self::Text(text) => Some(text),
        }
    }

    pub(crate) fn as_number(&self) -> Option<f64> {
        match self {
            Self::Bool(on) => Some(f64::from(*on)),
            Self::Text(text) => text.parse().ok(),
        }
    }
}

impl From<bool> for Value {
    fn from(on: bool) -> Self {
        Self::Bool(on)
    }
}

macro_rules! from_text {
    ($format:literal: $($ty:ty),*) => {$(
        impl From<$ty> for Value {
            fn from(value: $ty) -> Self {
                Self::Text(format!($format, value))
            }
        }
    )*};
}

from_text!("{}": &str, String, i32, u32, i64, u64, usize);
// This form keeps the point that makes `1.0` a float in a shader.
from_text!("{:?}": f32, f64);

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ValueVisitor)
    }
}

struct ValueVisitor;

impl Visitor<'_> for ValueVisitor {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a boolean, a number or a string")
    }

    fn visit_bool<E: Error>(self, value: bool) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_i64<E: Error>(self, value: i64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_f64<E: Error>(self, value: f64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_str<E: Error>(self, value: &str) -> Result<Value, E> {
        Ok(value.into())
    }
}
