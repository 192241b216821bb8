use bytemuck::{Pod, PodCastError};

/// The header of a buffer that ends in a runtime-sized array. It is empty if the array is all there is.
///
/// Generated structs have these functions without the trait in scope.
pub trait RuntimeSized: Pod {
    /// The array's element. Its size is the array's stride.
    type Element: Pod;

    /// The least size that may be bound.
    const MIN_SIZE: u64;

    /// The bytes that a buffer needs for the header and `count` elements.
    ///
    /// It is at least [`MIN_SIZE`](Self::MIN_SIZE) and a multiple of four, as WebGPU demands.
    fn size_for(count: usize) -> u64 {
        let elements = (count as u64).saturating_mul(size_of::<Self::Element>() as u64);
        let size = elements.saturating_add(size_of::<Self>() as u64).max(Self::MIN_SIZE);
        size.checked_next_multiple_of(4).unwrap_or(u64::MAX)
    }

    /// Views a buffer's bytes as the header and as many whole elements as follow it.
    ///
    /// # Errors
    /// If the bytes are misaligned, or too few for the header.
    fn split(bytes: &[u8]) -> Result<(&Self, &[Self::Element]), PodCastError> {
        let (header, elements) = bytes[..used_size::<Self>(bytes)?].split_at(size_of::<Self>());
        Ok((bytemuck::try_from_bytes(header)?, bytemuck::try_cast_slice(elements)?))
    }

    /// Like [`split`](Self::split), for writing.
    ///
    /// # Errors
    /// If the bytes are misaligned, or too few for the header.
    fn split_mut(bytes: &mut [u8]) -> Result<(&mut Self, &mut [Self::Element]), PodCastError> {
        let used = used_size::<Self>(bytes)?;
        let (header, elements) = bytes[..used].split_at_mut(size_of::<Self>());
        Ok((bytemuck::try_from_bytes_mut(header)?, bytemuck::try_cast_slice_mut(elements)?))
    }
}

fn used_size<T: RuntimeSized>(bytes: &[u8]) -> Result<usize, PodCastError> {
    let after_header = bytes.len().checked_sub(size_of::<T>()).ok_or(PodCastError::SizeMismatch)?;
    Ok(bytes.len() - after_header % size_of::<T::Element>())
}
