use serde::Serialize;

use crate::layout::Scalar;

/// A constant vector, matrix or array.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ArrayConstant {
    /// Its name in the source.
    pub name: String,
    /// The type of its components.
    pub scalar: Scalar,
    /// The range of each index that the source takes, from the first.
    pub lengths: Vec<u32>,
    /// The bits of each component, as in [`Value`](super::Value). The last index changes fastest.
    pub bits: Vec<u64>,
}
