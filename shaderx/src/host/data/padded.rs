//! Padding, and array elements that are further apart than their size.

use core::cmp::Ordering;
use core::hash::{Hash, Hasher};
use core::marker::PhantomData;
use core::ops::{Deref, DerefMut, Index, IndexMut, Range};
use core::{array, fmt};

use bytemuck::{Pod, Zeroable};

/// `N` bytes that the shader does not read. `..Default::default()` fills them, and `==` ignores them.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Padding<const N: usize>([u8; N]);

/// An element of a runtime-sized array: a `T`, padded to the size of `S`.
///
/// Make one with `.into()`, and reach the `T` with `*`.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Padded<T, S>(S, PhantomData<T>);

/// `N` values of `T` that start `STRIDE` bytes apart, stored in an `S`.
///
/// Make one with `.into()` from a plain array, or index it as one.
///
/// ```
/// // float weights[3], under std140
/// let mut weights: shaderx::host::PaddedArray<f32, 3, 16, [u32; 12]> = [0.5, 0.25, 0.0].into();
/// weights[2] = 0.125;
/// assert_eq!(weights.to_array(), [0.5, 0.25, 0.125]);
/// ```
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct PaddedArray<T, const N: usize, const STRIDE: usize, S>(S, PhantomData<T>);

macro_rules! plain_data {
    ($([$($params:tt)*] $ty:ty;)*) => {$(
        // SAFETY: a transparent wrapper of a `Pod` type.
        unsafe impl<$($params)*> Zeroable for $ty {}
        // SAFETY: as above.
        unsafe impl<$($params)*> Pod for $ty {}

        impl<$($params)*> Default for $ty {
            #[inline]
            fn default() -> Self {
                Self::zeroed()
            }
        }
    )*};
}

plain_data! {
    [const N: usize] Padding<N>;
    [T: Pod, S: Pod] Padded<T, S>;
    [T: Pod, const N: usize, const STRIDE: usize, S: Pod] PaddedArray<T, N, STRIDE, S>;
}

impl<const N: usize> PartialEq for Padding<N> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<const N: usize> Eq for Padding<N> {}

impl<const N: usize> Ord for Padding<N> {
    fn cmp(&self, _: &Self) -> Ordering {
        Ordering::Equal
    }
}

impl<const N: usize> PartialOrd for Padding<N> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<const N: usize> Hash for Padding<N> {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl<const N: usize> fmt::Debug for Padding<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}

impl<T: Pod, S: Pod> From<T> for Padded<T, S> {
    #[inline]
    fn from(value: T) -> Self {
        let mut padded = Self::zeroed();
        *padded = value;
        padded
    }
}

impl<T: Pod, S: Pod> Deref for Padded<T, S> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        bytemuck::from_bytes(&bytemuck::bytes_of(&self.0)[..size_of::<T>()])
    }
}

impl<T: Pod, S: Pod> DerefMut for Padded<T, S> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        bytemuck::from_bytes_mut(&mut bytemuck::bytes_of_mut(&mut self.0)[..size_of::<T>()])
    }
}

impl<T: Pod + PartialEq, S: Pod> PartialEq for Padded<T, S> {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl<T: Pod + fmt::Debug, S: Pod> fmt::Debug for Padded<T, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}

impl<T: Pod, const N: usize, const STRIDE: usize, S: Pod> PaddedArray<T, N, STRIDE, S> {
    /// The elements, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &T> + DoubleEndedIterator {
        (0..N).map(|index| &self[index])
    }

    /// The elements, without padding.
    #[inline]
    pub fn to_array(&self) -> [T; N] {
        array::from_fn(|index| self[index])
    }

    #[inline]
    #[track_caller]
    fn bytes_at(index: usize) -> Range<usize> {
        assert!(index < N, "the index is {index}, but the array has {N} elements");
        index * STRIDE..index * STRIDE + size_of::<T>()
    }
}

impl<T: Pod, const N: usize, const STRIDE: usize, S: Pod> From<[T; N]> for PaddedArray<T, N, STRIDE, S> {
    #[inline]
    fn from(elements: [T; N]) -> Self {
        let mut array = Self::zeroed();
        for (index, element) in elements.into_iter().enumerate() {
            array[index] = element;
        }
        array
    }
}

impl<T: Pod, const N: usize, const STRIDE: usize, S: Pod> From<PaddedArray<T, N, STRIDE, S>> for [T; N] {
    #[inline]
    fn from(array: PaddedArray<T, N, STRIDE, S>) -> Self {
        array.to_array()
    }
}

impl<T: Pod, const N: usize, const STRIDE: usize, S: Pod> Index<usize> for PaddedArray<T, N, STRIDE, S> {
    type Output = T;

    #[inline]
    fn index(&self, index: usize) -> &T {
        bytemuck::from_bytes(&bytemuck::bytes_of(&self.0)[Self::bytes_at(index)])
    }
}

impl<T: Pod, const N: usize, const STRIDE: usize, S: Pod> IndexMut<usize> for PaddedArray<T, N, STRIDE, S> {
    #[inline]
    fn index_mut(&mut self, index: usize) -> &mut T {
        bytemuck::from_bytes_mut(&mut bytemuck::bytes_of_mut(&mut self.0)[Self::bytes_at(index)])
    }
}

impl<T: Pod + PartialEq, const N: usize, const STRIDE: usize, S: Pod> PartialEq for PaddedArray<T, N, STRIDE, S> {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl<T: Pod + fmt::Debug, const N: usize, const STRIDE: usize, S: Pod> fmt::Debug for PaddedArray<T, N, STRIDE, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn elements_are_a_stride_apart_and_the_last_may_lack_padding() {
        let array = PaddedArray::<[u32; 2], 2, 16, [u32; 6]>::from([[1, 2], [3, 4]]);
        assert_eq!(array.0, [1, 2, 0, 0, 3, 4]);
        assert_eq!(Padded::<u32, [u32; 4]>::from(7).0, [7, 0, 0, 0]);
    }

    #[test]
    fn comparison_ignores_padding() {
        let dirty: PaddedArray<u32, 2, 8, [u32; 4]> = bytemuck::cast([1u32, 99, 2, 99]);
        assert_eq!(dirty, [1, 2].into());
        assert_ne!(dirty, [1, 3].into());
    }
}
