//! Sizes, alignments, offsets and strides under each shading language's rules, as `const fn`.
//!
//! ```
//! use shaderx::layout::{Rule, Scalar};
//!
//! // struct { vec3 direction; float power; }
//! let mut light = Rule::Std140.structure();
//! assert_eq!(light.push(Rule::Std140.vector(Scalar::F32, 3)), 0);
//! assert_eq!(light.push(Rule::Std140.scalar(Scalar::F32)), 12);
//! assert_eq!(light.finish().size, 16);
//! ```

mod scalar;

pub use scalar::Scalar;

/// A set of rules that places values in a buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rule {
    /// GLSL's default for uniform blocks.
    Std140,
    /// GLSL's default for storage blocks and push constants.
    Std430,
    /// `GL_EXT_scalar_block_layout`: everything is aligned as its components are.
    Scalar,
    /// WGSL's uniform address space, with the padding that makes arrays and structs legal there.
    WgslUniform,
    /// WGSL's storage address space.
    WgslStorage,
    /// The Metal Shading Language.
    Metal,
}

/// The size and alignment of a type, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Layout {
    /// The bytes that a value takes, tail padding included.
    pub size: u32,
    /// What a value's offset must be a multiple of.
    pub align: u32,
}

/// Which way a matrix is cut into the vectors that are stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "compiler-core", derive(serde::Serialize))]
#[cfg_attr(feature = "compiler-core", serde(rename_all = "snake_case"))]
pub enum Major {
    /// One vector for each column.
    #[default]
    Column,
    /// One vector for each row.
    Row,
}

impl Major {
    /// How many vectors a matrix is stored as, and how long each is.
    pub const fn vectors(self, columns: u32, rows: u32) -> (u32, u32) {
        match self {
            Self::Column => (columns, rows),
            Self::Row => (rows, columns),
        }
    }
}

impl Rule {
    /// The layout of one scalar.
    pub const fn scalar(self, scalar: Scalar) -> Layout {
        let size = match (self, scalar) {
            (Self::Metal, Scalar::Bool) => 1,
            _ => scalar.size(),
        };
        Layout { size, align: size }
    }

    /// The layout of a vector of `len` components.
    pub const fn vector(self, scalar: Scalar, len: u32) -> Layout {
        let packed = self.packed_vector(scalar, len);
        let align = packed.size.next_power_of_two();
        match self {
            Self::Scalar => packed,
            Self::Metal => Layout { size: align, align },
            _ => Layout { size: packed.size, align },
        }
    }

    /// The layout of a vector that is aligned as its components are, like Metal's `packed_float3`.
    pub const fn packed_vector(self, scalar: Scalar, len: u32) -> Layout {
        let component = self.scalar(scalar);
        Layout { size: component.size * len, align: component.align }
    }

    /// The distance between the stored vectors of a matrix.
    pub const fn matrix_stride(self, scalar: Scalar, columns: u32, rows: u32, major: Major) -> u32 {
        let (count, _) = major.vectors(columns, rows);
        self.matrix(scalar, columns, rows, major).size / count
    }

    /// The layout of a matrix.
    pub const fn matrix(self, scalar: Scalar, columns: u32, rows: u32, major: Major) -> Layout {
        // Unlike std140, WGSL does not spread a uniform matrix's columns to 16 bytes.
        let rule = match self {
            Self::WgslUniform => Self::WgslStorage,
            other => other,
        };
        let (count, len) = major.vectors(columns, rows);
        rule.array(rule.vector(scalar, len), count)
    }

    /// The distance between the elements of an array.
    pub const fn array_stride(self, element: Layout) -> u32 {
        round_up(element.size, self.aggregate_align(element.align))
    }

    /// The layout of an array. A size past `u32::MAX` saturates.
    pub const fn array(self, element: Layout, len: u32) -> Layout {
        Layout { size: self.array_stride(element).saturating_mul(len), align: self.aggregate_align(element.align) }
    }

    /// Starts laying out a struct.
    pub const fn structure(self) -> StructLayout {
        StructLayout { end: 0, align: self.aggregate_align(1) }
    }

    const fn aggregate_align(self, align: u32) -> u32 {
        match self {
            Self::Std140 | Self::WgslUniform => round_up(align, 16),
            _ => align,
        }
    }
}

/// A struct that is being laid out, member by member.
#[derive(Clone, Copy, Debug)]
pub struct StructLayout {
    end: u32,
    align: u32,
}

impl StructLayout {
    /// Adds a member and returns its offset.
    pub const fn push(&mut self, member: Layout) -> u32 {
        let offset = round_up(self.end, member.align);
        self.end = offset.saturating_add(member.size);
        if member.align > self.align {
            self.align = member.align;
        }
        offset
    }

    /// The layout of the whole struct, with its tail padding.
    pub const fn finish(self) -> Layout {
        Layout { size: round_up(self.end, self.align), align: self.align }
    }
}

/// The first multiple of `align` at or above `value`, or `u32::MAX` if there is none.
pub const fn round_up(value: u32, align: u32) -> u32 {
    match value.checked_next_multiple_of(align) {
        Some(rounded) => rounded,
        None => u32::MAX,
    }
}
