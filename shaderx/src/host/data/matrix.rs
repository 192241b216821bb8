use core::ops::{Index, IndexMut};
use core::{array, fmt};

use bytemuck::{Pod, Zeroable};

/// A matrix of `C` columns and `R` rows, with the bytes that a shader expects.
///
/// It stores `LEN` values of `T`. The next column is `CS` values on and the next row `RS`, which
/// covers padding and row-major order. However it is stored, `.into()` converts from and to an
/// array of columns, and with their features the matrices of `glam` and `mint`.
///
/// ```
/// let matrix: shaderx::host::Mat3 = [[1.0, 2.0, 3.0], [4.0, 5.0, 6.0], [7.0, 8.0, 9.0]].into();
/// assert_eq!(matrix[(1, 2)], 6.0);
/// assert_eq!(size_of_val(&matrix), 48);
/// ```
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Matrix<T, const C: usize, const R: usize, const CS: usize, const RS: usize, const LEN: usize>([T; LEN]);

/// A column-major 2×2 matrix without padding.
pub type Mat2 = Matrix<f32, 2, 2, 2, 1, 4>;
/// A column-major 3×3 matrix with each column padded to 16 bytes.
pub type Mat3 = Matrix<f32, 3, 3, 4, 1, 12>;
/// A column-major 4×4 matrix.
pub type Mat4 = Matrix<f32, 4, 4, 4, 1, 16>;

impl<T: Pod, const C: usize, const R: usize, const CS: usize, const RS: usize, const LEN: usize>
    Matrix<T, C, R, CS, RS, LEN>
{
    /// The matrix with these columns.
    #[inline]
    pub const fn from_columns(columns: [[T; R]; C]) -> Self {
        // SAFETY: `T` is `Zeroable`.
        let mut values: [T; LEN] = unsafe { core::mem::zeroed() };
        let mut index = 0;
        while index < C * R {
            values[Self::position(index / R, index % R)] = columns[index / R][index % R];
            index += 1;
        }
        Self(values)
    }

    /// Its columns, without padding.
    #[inline]
    pub fn to_columns(&self) -> [[T; R]; C] {
        array::from_fn(|column| array::from_fn(|row| self[(column, row)]))
    }

    #[inline]
    const fn position(column: usize, row: usize) -> usize {
        assert!(column < C && row < R, "the index is outside the matrix");
        column * CS + row * RS
    }
}

// SAFETY: a transparent wrapper of an array.
unsafe impl<T: Pod, const C: usize, const R: usize, const CS: usize, const RS: usize, const LEN: usize> Zeroable
    for Matrix<T, C, R, CS, RS, LEN>
{
}
// SAFETY: as above.
unsafe impl<T: Pod, const C: usize, const R: usize, const CS: usize, const RS: usize, const LEN: usize> Pod
    for Matrix<T, C, R, CS, RS, LEN>
{
}

impl<T: Pod, const C: usize, const R: usize, const CS: usize, const RS: usize, const LEN: usize> Default
    for Matrix<T, C, R, CS, RS, LEN>
{
    fn default() -> Self {
        Self::zeroed()
    }
}

impl<T: Pod, const C: usize, const R: usize, const CS: usize, const RS: usize, const LEN: usize> From<[[T; R]; C]>
    for Matrix<T, C, R, CS, RS, LEN>
{
    #[inline]
    fn from(columns: [[T; R]; C]) -> Self {
        Self::from_columns(columns)
    }
}

impl<T: Pod, const C: usize, const R: usize, const CS: usize, const RS: usize, const LEN: usize>
    From<Matrix<T, C, R, CS, RS, LEN>> for [[T; R]; C]
{
    #[inline]
    fn from(matrix: Matrix<T, C, R, CS, RS, LEN>) -> Self {
        matrix.to_columns()
    }
}

/// The index is `(column, row)`.
impl<T: Pod, const C: usize, const R: usize, const CS: usize, const RS: usize, const LEN: usize> Index<(usize, usize)>
    for Matrix<T, C, R, CS, RS, LEN>
{
    type Output = T;

    #[inline]
    fn index(&self, (column, row): (usize, usize)) -> &T {
        &self.0[Self::position(column, row)]
    }
}

impl<T: Pod, const C: usize, const R: usize, const CS: usize, const RS: usize, const LEN: usize>
    IndexMut<(usize, usize)> for Matrix<T, C, R, CS, RS, LEN>
{
    #[inline]
    fn index_mut(&mut self, (column, row): (usize, usize)) -> &mut T {
        &mut self.0[Self::position(column, row)]
    }
}

impl<T: Pod + PartialEq, const C: usize, const R: usize, const CS: usize, const RS: usize, const LEN: usize> PartialEq
    for Matrix<T, C, R, CS, RS, LEN>
{
    fn eq(&self, other: &Self) -> bool {
        self.to_columns() == other.to_columns()
    }
}

impl<T: Pod + fmt::Debug, const C: usize, const R: usize, const CS: usize, const RS: usize, const LEN: usize> fmt::Debug
    for Matrix<T, C, R, CS, RS, LEN>
{
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_columns().fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const COLUMNS: [[f32; 3]; 2] = [[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]];

    #[test]
    fn columns_are_padded() {
        let matrix = Matrix::<f32, 2, 3, 4, 1, 8>::from(COLUMNS);
        assert_eq!(matrix.0, [1.0, 2.0, 3.0, 0.0, 4.0, 5.0, 6.0, 0.0]);
        assert_eq!(matrix.to_columns(), COLUMNS);
    }

    #[test]
    fn row_major_is_transposed_and_may_end_early() {
        let mut matrix = Matrix::<f32, 2, 3, 1, 4, 10>::from(COLUMNS);
        assert_eq!(matrix.to_columns(), COLUMNS);
        matrix[(1, 0)] = 9.0;
        assert_eq!(matrix.0, [1.0, 9.0, 0.0, 0.0, 2.0, 5.0, 0.0, 0.0, 3.0, 6.0]);
    }

    #[test]
    #[should_panic = "outside the matrix"]
    fn padding_cannot_be_indexed() {
        Mat3::default()[(0, 3)] = 1.0;
    }
}
