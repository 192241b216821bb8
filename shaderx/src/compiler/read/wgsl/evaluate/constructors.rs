//! Types, and the expressions that make values of them.

use super::number::{Kind, Number};
use super::value::{Shape, Value};
use super::{Evaluator, Result, Stop};
use crate::compiler::read::wgsl::syntax::{ExprId, Meaning};

/// A value with more scalars than this is left to naga.
pub(super) const MAX_SIZE: usize = 1 << 16;

/// What a predeclared name says of a type. Without a scalar type, the template list or the arguments give it.
enum Predeclared {
    Scalar(Kind),
    Vector { len: usize, kind: Option<Kind> },
    Matrix { columns: usize, rows: usize, kind: Option<Kind> },
    Array,
}

impl Predeclared {
    fn named(name: &str) -> Result<Self> {
        let count = |digit: &u8| usize::from(digit - b'0');
        let kind = |suffix: &[u8]| match suffix {
            [] => Ok(None),
            [b'i'] => Ok(Some(Kind::I32)),
            [b'u'] => Ok(Some(Kind::U32)),
            [b'f'] => Ok(Some(Kind::F32)),
            [b'h'] => Ok(Some(Kind::F16)),
            _ => Err(Stop::Unknown),
        };
        Ok(match name.as_bytes() {
            [b'v', b'e', b'c', len @ b'2'..=b'4', suffix @ ..] => Self::Vector { len: count(len), kind: kind(suffix)? },
            [b'm', b'a', b't', columns @ b'2'..=b'4', b'x', rows @ b'2'..=b'4', suffix @ ..] => {
                Self::Matrix { columns: count(columns), rows: count(rows), kind: kind(suffix)? }
            }
            b"bool" => Self::Scalar(Kind::Bool),
            b"i32" => Self::Scalar(Kind::I32),
            b"u32" => Self::Scalar(Kind::U32),
            b"f32" => Self::Scalar(Kind::F32),
            b"f16" => Self::Scalar(Kind::F16),
            b"array" => Self::Array,
            _ => return Err(Stop::Unknown),
        })
    }

    /// The zero of a scalar, vector or matrix type with components of `kind`.
    fn zero(&self, kind: Kind) -> Result<Value> {
        let zero = Value::from(Number::zero(kind));
        match *self {
            Self::Scalar(_) => Ok(zero),
            Self::Vector { len, .. } => Ok(Value::repeated(Shape::Vector, zero, len)),
            Self::Matrix { columns, rows, .. } if kind.is_float() => {
                Ok(Value::repeated(Shape::Matrix, Value::repeated(Shape::Vector, zero, rows), columns))
            }
            Self::Matrix { .. } | Self::Array => Err(Stop::Unknown),
        }
    }
}

pub(super) fn is_constructor(name: &str) -> bool {
    Predeclared::named(name).is_ok()
}

impl Evaluator<'_> {
    /// The zero value of a type.
    pub(super) fn zero(&mut self, ty: ExprId) -> Result<Value> {
        let ty = self.tree.without_aliases(ty);
        // naga refuses a type that holds itself.
        if self.open_types.contains(&ty) {
            return Err(Stop::Unknown);
        }
        self.open_types.push(ty);
        let zero = self.deeper(|this| match this.tree.meaning(ty) {
            Some(Meaning::Struct(position)) => this.zero_struct(position),
            _ => this.zero_predeclared(ty),
        });
        self.open_types.pop();
        zero
    }

    fn zero_struct(&mut self, position: usize) -> Result<Value> {
        let (mut members, mut size) = (Vec::new(), 0);
        for &member in &self.tree.structs[position].members {
            let zero = self.zero(self.tree[member].ty.ok_or(Stop::Unknown)?)?;
            size += zero.size();
            if size > MAX_SIZE {
                return Err(Stop::Unknown);
            }
            members.push(zero);
        }
        if members.is_empty() { Err(Stop::Unknown) } else { Ok(Value::new(Shape::Struct(position), members)) }
    }

    fn zero_predeclared(&mut self, ty: ExprId) -> Result<Value> {
        let (name, template) = self.tree.predeclared(ty).ok_or(Stop::Unknown)?;
        let ty = Predeclared::named(name)?;
        match (&ty, template) {
            (
                &(Predeclared::Scalar(kind)
                | Predeclared::Vector { kind: Some(kind), .. }
                | Predeclared::Matrix { kind: Some(kind), .. }),
                [],
            ) => ty.zero(kind),
            (Predeclared::Vector { kind: None, .. } | Predeclared::Matrix { kind: None, .. }, &[component]) => {
                ty.zero(self.zero(component)?.scalar()?.kind())
            }
            (Predeclared::Array, &[element, len]) => {
                let (element, len) = (self.zero(element)?, self.known(len).ok_or(Stop::Unknown)?);
                match usize::try_from(len.value.scalar()?.as_integer()?) {
                    Ok(count @ 1..) if !len.origin.has_let && count <= MAX_SIZE / element.size() => {
                        Ok(Value::repeated(Shape::Array, element, count))
                    }
                    _ => Err(Stop::Unknown),
                }
            }
            _ => Err(Stop::Unknown),
        }
    }

    pub(super) fn construct(&mut self, ty: ExprId, arguments: &[Value]) -> Result<Value> {
        let zero = match self.tree.predeclared(ty) {
            Some((name, [])) => match Predeclared::named(name)? {
                Predeclared::Array => return infer_array(arguments),
                open @ (Predeclared::Vector { kind: None, .. } | Predeclared::Matrix { kind: None, .. }) => {
                    let kind =
                        if arguments.is_empty() { Kind::AbstractInt } else { Value::unify(arguments)?[0].kind() };
                    let needs_float = matches!(open, Predeclared::Matrix { .. }) && !arguments.is_empty();
                    open.zero(if needs_float && kind == Kind::AbstractInt { Kind::AbstractFloat } else { kind })?
                }
                _ => self.zero(ty)?,
            },
            _ => self.zero(ty)?,
        };
        fill(zero, arguments)
    }
}

fn infer_array(arguments: &[Value]) -> Result<Value> {
    let elements = Value::unify(arguments)?;
    let is_sound = elements.iter().all(|element| element.has_shape_of(&elements[0]) && !element.is_split());
    if is_sound && elements.len() <= MAX_SIZE / elements[0].size() {
        return Ok(Value::new(Shape::Array, elements));
    }
    Err(Stop::Unknown)
}

/// A value of the type of `zero`, made of `arguments`.
fn fill(zero: Value, arguments: &[Value]) -> Result<Value> {
    let (kind, len) = (zero.kind(), zero.parts().len());
    match (zero.shape(), arguments) {
        (_, []) => Ok(zero),
        (None | Some(Shape::Vector | Shape::Matrix), [only]) if only.has_shape_of(&zero) => {
            only.map(&|number| number.convert(kind))
        }
        (Some(Shape::Vector), [only @ Value::Scalar(_)]) => {
            Ok(Value::repeated(Shape::Vector, only.with_kind(kind)?, len))
        }
        (Some(Shape::Vector), _) => {
            let mut numbers = Vec::new();
            for argument in arguments {
                numbers.extend(argument.with_kind(kind)?.numbers()?);
            }
            if numbers.len() == len { Ok(Value::from_numbers(numbers)) } else { Err(Stop::Unknown) }
        }
        (Some(Shape::Matrix), _) if arguments.len() == zero.size() => {
            let column = &zero.parts()[0];
            let columns = arguments.chunks(column.size()).map(|numbers| fill(column.clone(), numbers));
            Ok(Value::Composite(Shape::Matrix, columns.collect::<Result<_>>()?))
        }
        (Some(shape), _) if arguments.len() == len => {
            let parts = arguments.iter().zip(zero.parts()).map(|(argument, part)| argument.with_type_of(part));
            Ok(Value::Composite(shape, parts.collect::<Result<_>>()?))
        }
        _ => Err(Stop::Unknown),
    }
}
