//! Values of any type. A type is represented by its zero value.

use std::rc::Rc;

use super::number::{Kind, Number};
use super::{Result, Stop};
use crate::compiler::lists::CollectVec;
use crate::compiler::read::wgsl::syntax::Tree;

#[derive(Clone, Debug, PartialEq)]
pub(in crate::compiler::read::wgsl) enum Value {
    Scalar(Number),
    Composite(Shape, Rc<[Value]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::compiler::read::wgsl) enum Shape {
    Vector,
    /// Its parts are its columns.
    Matrix,
    Array,
    /// By its position in the tree.
    Struct(usize),
    /// The results of `modf` and `frexp`, whose types have no name. The argument is kept as a third part.
    Modf,
    Frexp,
}

impl From<Number> for Value {
    fn from(number: Number) -> Self {
        Self::Scalar(number)
    }
}

impl Value {
    pub fn new(shape: Shape, parts: impl IntoIterator<Item = Self>) -> Self {
        Self::Composite(shape, parts.into_iter().collect())
    }

    pub fn repeated(shape: Shape, part: Self, count: usize) -> Self {
        Self::new(shape, std::iter::repeat_n(part, count))
    }

    /// A scalar if there is one number, and else a vector.
    pub fn from_numbers(numbers: Vec<Number>) -> Self {
        match numbers[..] {
            [only] => only.into(),
            _ => Self::new(Shape::Vector, numbers.into_iter().map(Self::Scalar)),
        }
    }

    pub fn shape(&self) -> Option<Shape> {
        if let Self::Composite(shape, _) = self { Some(*shape) } else { None }
    }

    pub fn parts(&self) -> &[Self] {
        if let Self::Composite(_, parts) = self { parts } else { &[] }
    }

    pub fn scalar(&self) -> Result<Number> {
        if let Self::Scalar(number) = self { Ok(*number) } else { Err(Stop::Unknown) }
    }

    /// The components of a scalar or a vector.
    pub fn numbers(&self) -> Result<Vec<Number>> {
        match self {
            Self::Scalar(number) => Ok(vec![*number]),
            Self::Composite(Shape::Vector, parts) => parts.iter().map(Self::scalar).collect(),
            Self::Composite(..) => Err(Stop::Unknown),
        }
    }

    /// The type of its first scalar, which for anything but a struct is that of all.
    pub fn kind(&self) -> Kind {
        match self {
            Self::Scalar(number) => number.kind(),
            Self::Composite(_, parts) => parts[0].kind(),
        }
    }

    /// How many scalars it holds.
    pub fn size(&self) -> usize {
        match self {
            Self::Scalar(_) => 1,
            Self::Composite(Shape::Array, parts) => parts.len() * parts[0].size(),
            Self::Composite(_, parts) => parts.iter().map(Self::size).sum(),
        }
    }

    pub fn map(&self, change: &dyn Fn(Number) -> Result<Number>) -> Result<Self> {
        Ok(match self {
            Self::Scalar(number) => Self::Scalar(change(*number)?),
            Self::Composite(shape, parts) => {
                Self::Composite(*shape, parts.iter().map(|part| part.map(change)).collect::<Result<_>>()?)
            }
        })
    }

    /// Combines scalars, or vectors of one length, component by component.
    pub fn zip(values: &[Self], combine: &dyn Fn(&[Number]) -> Result<Number>) -> Result<Self> {
        let columns: Vec<Vec<Number>> = values.iter().map(Self::numbers).collect::<Result<_>>()?;
        let len = columns.first().ok_or(Stop::Unknown)?.len();
        if columns.iter().any(|column| column.len() != len) {
            return Err(Stop::Unknown);
        }
        let mut results = Vec::new();
        for index in 0..len {
            results.push(combine(&columns.iter().map(|column| column[index]).collect_vec())?);
        }
        Ok(Self::from_numbers(results))
    }

    /// The conversion that needs no asking.
    pub fn with_kind(&self, kind: Kind) -> Result<Self> {
        match self.kind() {
            own if own == kind => Ok(self.clone()),
            own if own.converts_to(kind) && !self.is_split() => self.map(&|number| number.convert(kind)),
            _ => Err(Stop::Unknown),
        }
    }

    /// As the type that `let` gives it.
    pub fn concrete(&self) -> Result<Self> {
        if self.kind().is_abstract() {
            self.map(&|number| number.convert(number.kind().concrete()))
        } else {
            Ok(self.clone())
        }
    }

    pub fn has_shape_of(&self, other: &Self) -> bool {
        self.shape() == other.shape()
            && self.parts().len() == other.parts().len()
            && self.parts().first().is_none_or(|first| first.has_shape_of(&other.parts()[0]))
    }

    /// As a value of the type of `other`, if it converts to that without being asked to.
    pub fn with_type_of(&self, other: &Self) -> Result<Self> {
        if self.has_shape_of(other) { self.with_kind(other.kind()) } else { Err(Stop::Unknown) }
    }

    /// The values with the one scalar type that all convert to.
    pub fn unify(values: &[Self]) -> Result<Vec<Self>> {
        let mut common = values.first().ok_or(Stop::Unknown)?.kind();
        for value in values {
            if common.converts_to(value.kind()) {
                common = value.kind();
            }
        }
        values.iter().map(|value| value.with_kind(common)).collect()
    }

    /// Whether it is the result of `modf` or `frexp`.
    pub fn is_split(&self) -> bool {
        matches!(self.shape(), Some(Shape::Modf | Shape::Frexp))
    }

    /// WGSL text of the same type and value.
    pub fn to_text(&self, tree: &Tree) -> String {
        let (shape, parts) = match self {
            Self::Scalar(number) => return number.to_string(),
            Self::Composite(shape, parts) => (*shape, &parts[..]),
        };
        let (constructor, parts) = match shape {
            Shape::Vector if parts.iter().all(|part| part.to_text(tree) == parts[0].to_text(tree)) => {
                (format!("vec{}", parts.len()), &parts[..1])
            }
            Shape::Vector => (format!("vec{}", parts.len()), parts),
            Shape::Matrix => (format!("mat{}x{}", parts.len(), parts[0].parts().len()), parts),
            Shape::Array => ("array".to_owned(), parts),
            Shape::Struct(position) => (tree.text(tree.structs[position].name).to_owned(), parts),
            Shape::Modf => ("modf".to_owned(), &parts[2..]),
            Shape::Frexp => ("frexp".to_owned(), &parts[2..]),
        };
        format!("{constructor}({})", parts.iter().map(|part| part.to_text(tree)).collect_vec().join(", "))
    }
}
