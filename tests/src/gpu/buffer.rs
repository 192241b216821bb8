//! The scalars inside a buffer, and values for them.

use fastrand::Rng;
use shaderx::compiler::model::Type;
use shaderx::layout::Scalar;

/// One scalar of a buffer.
#[derive(Clone, Copy, Debug)]
pub struct Leaf {
    /// Its first byte.
    pub offset: usize,
    /// Its type.
    pub scalar: Scalar,
    /// In a matrix, whether it is on the diagonal.
    pub diagonal: Option<bool>,
}

impl Leaf {
    /// Its bytes in `buffer`.
    pub fn bytes(self, buffer: &[u8]) -> &[u8] {
        &buffer[self.offset..][..self.scalar.size() as usize]
    }

    /// Those bytes as a number.
    pub fn bits(self, buffer: &[u8]) -> u64 {
        self.bytes(buffer).iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte))
    }
}

/// Every scalar of a buffer of `size` bytes that holds a `ty`.
pub fn leaves(ty: &Type, size: usize) -> Vec<Leaf> {
    let mut leaves = Vec::new();
    collect(ty, 0, size, &mut leaves);
    leaves.retain(|leaf| leaf.offset + leaf.scalar.size() as usize <= size);
    leaves
}

fn collect(ty: &Type, offset: usize, size: usize, leaves: &mut Vec<Leaf>) {
    let leaf = |scalar: Scalar, start: u32, component: u32, diagonal| Leaf {
        offset: offset + (start + component * scalar.size()) as usize,
        scalar,
        diagonal,
    };
    match *ty {
        Type::Scalar(scalar) => leaves.push(leaf(scalar, 0, 0, None)),
        Type::Vector { scalar, len } => leaves.extend((0..len).map(|component| leaf(scalar, 0, component, None))),
        Type::Matrix { scalar, columns, rows, major, stride } => {
            let (vectors, len) = major.vectors(columns, rows);
            for vector in 0..vectors {
                leaves.extend((0..len).map(|at| leaf(scalar, vector * stride, at, Some(at == vector))));
            }
        }
        Type::Array { ref element, len, stride } => {
            let stride = stride as usize;
            let len = len.map_or(size.saturating_sub(offset) / stride.max(1), |len| len as usize);
            (0..len).for_each(|index| collect(element, offset + index * stride, size, leaves));
        }
        Type::Struct(ref inner) => {
            inner.members.iter().for_each(|member| collect(&member.ty, offset + member.offset as usize, size, leaves));
        }
    }
}

/// A buffer of `size` bytes whose scalars have the bits that `value` gives. Reading its padding
/// gives a huge number, as an integer and as a float.
pub fn fill(ty: &Type, size: usize, mut value: impl FnMut(Leaf) -> u64) -> Vec<u8> {
    let mut bytes = vec![0x6b; size];
    for leaf in leaves(ty, size) {
        let len = leaf.scalar.size() as usize;
        bytes[leaf.offset..][..len].copy_from_slice(&value(leaf).to_le_bytes()[..len]);
    }
    bytes
}

/// A size for a buffer that is likely to hold all that an unknown shader reads.
pub fn plausible_size(ty: &Type, min_size: u32) -> usize {
    const RUNTIME_ARRAY_LEN: u32 = 1024;
    (min_size + ty.runtime_stride().unwrap_or(0) * (RUNTIME_ARRAY_LEN - 1)).next_multiple_of(4) as usize
}

/// A value with which an unknown shader is likely to draw something: matrices are near the
/// identity, floats are fractions, and integers are small enough for indices and loop counts.
pub fn plausible(leaf: Leaf, rng: &mut Rng) -> u64 {
    let value = match leaf.diagonal {
        Some(diagonal) => f32::from(diagonal) + (rng.f32() - 0.5) / 5.0,
        None => 0.1 + 0.8 * rng.f32(),
    };
    match leaf.scalar {
        Scalar::F16 => half::f16::from_f32(value).to_bits().into(),
        Scalar::F32 => value.to_bits().into(),
        Scalar::F64 => f64::from(value).to_bits(),
        _ => rng.u64(1..3),
    }
}
