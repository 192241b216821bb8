//! The types of a random program.

use std::fmt;
use std::rc::Rc;

use fastrand::Rng;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Bool,
    Int,
    Uint,
    Float,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Type {
    /// A scalar is a vector of one.
    Vector(Kind, usize),
    /// Columns and rows.
    Matrix(usize, usize),
    Array(Rc<Type>, usize),
    /// Its number and its members, which are called `m0`, `m1` and so on.
    Struct(usize, Rc<[Type]>),
}

impl Type {
    pub const BOOL: Self = Self::Vector(Kind::Bool, 1);
    pub const INT: Self = Self::Vector(Kind::Int, 1);
    pub const UINT: Self = Self::Vector(Kind::Uint, 1);

    pub fn random_vector(rng: &mut Rng) -> Self {
        use Kind::{Bool, Float, Int, Uint};
        let kind = [Bool, Int, Int, Uint, Uint, Float, Float, Float][rng.usize(..8)];
        Self::Vector(kind, if rng.bool() { 1 } else { rng.usize(2..=4) })
    }

    /// Any type of at most `limit` scalars.
    pub fn random(rng: &mut Rng, structs: &[Self], limit: usize) -> Self {
        let ty = match rng.u8(..10) {
            0 | 1 => Self::Matrix(rng.usize(2..=4), rng.usize(2..=4)),
            2 | 3 => Self::Array(Self::random(rng, structs, limit / 2).into(), rng.usize(1..=3)),
            4 | 5 if !structs.is_empty() => structs[rng.usize(..structs.len())].clone(),
            _ => Self::random_vector(rng),
        };
        if ty.scalars() <= limit.max(4) { ty } else { Self::random(rng, structs, limit) }
    }

    fn scalars(&self) -> usize {
        match self {
            Self::Vector(_, len) => *len,
            _ => self.parts().iter().map(Self::scalars).sum(),
        }
    }

    /// What its constructor takes: components, columns, elements or members.
    pub fn parts(&self) -> Vec<Self> {
        match self {
            Self::Vector(kind, len) => vec![Self::Vector(*kind, 1); *len],
            Self::Matrix(columns, rows) => vec![Self::Vector(Kind::Float, *rows); *columns],
            Self::Array(element, len) => vec![(**element).clone(); *len],
            Self::Struct(_, members) => members.to_vec(),
        }
    }

    /// Whether indices, members and a swizzle without repeats can lead from it to a `wanted`.
    pub fn holds(&self, wanted: &Self) -> bool {
        match (self, wanted) {
            (Self::Vector(kind, len), Self::Vector(wanted_kind, wanted_len)) => {
                kind == wanted_kind && len >= wanted_len
            }
            (Self::Vector(..), _) => false,
            _ => self == wanted || self.parts().iter().any(|part| part.holds(wanted)),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Vector(kind, 1) => f.write_str(["bool", "int", "uint", "float"][*kind as usize]),
            Self::Vector(kind, len) => write!(f, "{}vec{len}", ["b", "i", "u", ""][*kind as usize]),
            Self::Matrix(columns, rows) => write!(f, "mat{columns}x{rows}"),
            Self::Struct(number, _) => write!(f, "S{number}"),
            Self::Array(element, len) => {
                // The outermost length comes first.
                let element = element.to_string();
                let (base, inner) = element.split_at(element.find('[').unwrap_or(element.len()));
                write!(f, "{base}[{len}]{inner}")
            }
        }
    }
}
