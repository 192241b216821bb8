//! serde's traits for the types in generated structs. Each is written as the plain value that it stands for.

use core::fmt;
use core::marker::PhantomData;

use bytemuck::Pod;
use serde::de::{Error, SeqAccess, Visitor};
use serde::ser::SerializeTuple;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{F16, Matrix, Padded, PaddedArray};

/// For `#[serde(with)]`: arrays of any length, where serde stops at 32.
pub mod long_array {
    use super::{Deserialize, Deserializer, Elements, PhantomData, Pod, Serialize, SerializeTuple, Serializer};

    /// Writes a tuple, as serde does for short arrays.
    pub fn serialize<T: Serialize, S: Serializer>(elements: &[T], serializer: S) -> Result<S::Ok, S::Error> {
        let mut tuple = serializer.serialize_tuple(elements.len())?;
        for element in elements {
            tuple.serialize_element(element)?;
        }
        tuple.end()
    }

    /// Reads one.
    pub fn deserialize<'de, T: Copy + Deserialize<'de>, const N: usize, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<[T; N], D::Error> {
        deserializer.deserialize_tuple(N, Elements(PhantomData))
    }

    /// An array that has serde's traits at any length.
    #[derive(Clone, Copy)]
    pub(super) struct Array<T, const N: usize>(pub [T; N]);

    impl<T: Pod + Serialize, const N: usize> Serialize for Array<T, N> {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            serialize(&self.0, serializer)
        }
    }

    impl<'de, T: Pod + Deserialize<'de>, const N: usize> Deserialize<'de> for Array<T, N> {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            deserialize(deserializer).map(Self)
        }
    }
}

struct Elements<T, const N: usize>(PhantomData<T>);

impl<'de, T: Copy + Deserialize<'de>, const N: usize> Visitor<'de> for Elements<T, N> {
    type Value = [T; N];

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "an array of length {N}")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut sequence: A) -> Result<[T; N], A::Error> {
        let mut next = |index| sequence.next_element()?.ok_or_else(|| Error::invalid_length(index, &self));
        // A shader has no empty arrays.
        let mut array = [next(0)?; N];
        for (index, element) in array.iter_mut().enumerate().skip(1) {
            *element = next(index)?;
        }
        Ok(array)
    }
}

impl Serialize for F16 {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_f32().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for F16 {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        f32::deserialize(deserializer).map(Self::from_f32)
    }
}

impl<T: Pod + Serialize, const C: usize, const R: usize, const CS: usize, const RS: usize, const LEN: usize> Serialize
    for Matrix<T, C, R, CS, RS, LEN>
{
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        long_array::serialize(&self.to_columns().map(long_array::Array), serializer)
    }
}

impl<'de, T: Pod + Deserialize<'de>, const C: usize, const R: usize, const CS: usize, const RS: usize, const LEN: usize>
    Deserialize<'de> for Matrix<T, C, R, CS, RS, LEN>
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let columns: [long_array::Array<T, R>; C] = long_array::deserialize(deserializer)?;
        Ok(Self::from_columns(columns.map(|column| column.0)))
    }
}

impl<T: Pod + Serialize, P: Pod> Serialize for Padded<T, P> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (**self).serialize(serializer)
    }
}

impl<'de, T: Pod + Deserialize<'de>, P: Pod> Deserialize<'de> for Padded<T, P> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        T::deserialize(deserializer).map(Self::from)
    }
}

impl<T: Pod + Serialize, const N: usize, const STRIDE: usize, P: Pod> Serialize for PaddedArray<T, N, STRIDE, P> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        long_array::serialize(&self.to_array(), serializer)
    }
}

impl<'de, T: Pod + Deserialize<'de>, const N: usize, const STRIDE: usize, P: Pod> Deserialize<'de>
    for PaddedArray<T, N, STRIDE, P>
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        long_array::deserialize::<T, N, D>(deserializer).map(Self::from)
    }
}
