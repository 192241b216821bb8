//! Random expressions. `depth` says how many more operations may nest.

use super::operations::{self, Operation};
use super::{Generator, Kind, Spelling, Type, hlsl};

impl Generator {
    /// A value that may be stored.
    pub(super) fn expression(&mut self, ty: &Type, depth: u8) -> String {
        let Some(below) = depth.checked_sub(1) else { return self.leaf(ty, 0) };
        match (self.rng.u8(..12), ty) {
            // HLSL's `?:` takes no aggregates, and a call has side effects.
            (0, Type::Array(..) | Type::Struct(..)) | (1, _) if self.is_twin() => self.leaf(ty, depth),
            (0, _) => {
                let condition = self.expression(&Type::BOOL, below);
                let mut arm = || match ty {
                    // glslang writes invalid SPIR-V for an arm that is an aggregate in a block.
                    Type::Array(..) | Type::Struct(..) => self.construct(ty, |this, part| this.leaf(part, 0)),
                    _ => self.expression(ty, below),
                };
                format!("({condition} ? {} : {})", arm(), arm())
            }
            (1, _) => self.call(Some(ty), below).unwrap_or_else(|| self.leaf(ty, depth)),
            (2, _) => self.construct(ty, |this, part| this.expression(part, below.min(u8::from(ty.parts().len() < 3)))),
            (3..=4, _) => self.leaf(ty, depth),
            (5..=8, &Type::Vector(Kind::Float, len)) => format!("WRAP({})", self.unstored_float(len, depth)),
            (_, &Type::Vector(kind, len)) => self.operation(operations::giving(kind), kind, len, below),
            (5..=7, &Type::Matrix(columns, rows)) => {
                format!("transpose({})", self.expression(&Type::Matrix(rows, columns), below))
            }
            _ => self.leaf(ty, depth),
        }
    }

    /// An exact float that may be too large or too fine to store or to multiply.
    pub(super) fn unstored_float(&mut self, len: usize, depth: u8) -> String {
        match depth.checked_sub(1) {
            Some(below) => self.operation(operations::UNSTORED_FLOAT, Kind::Float, len, below),
            None => self.leaf(&Type::Vector(Kind::Float, len), 0),
        }
    }

    /// Fills in one of the templates that [`operations`] describes.
    fn operation(&mut self, table: &[Operation], kind: Kind, len: usize, depth: u8) -> String {
        let fits =
            |(lengths, template): &&Operation| lengths.contains(&len) && (!self.is_twin() || hlsl::has(template));
        let fitting: Vec<_> = table.iter().filter(fits).collect();
        let &(_, template) = self.pick(&fitting);
        let template = if self.spelling == Spelling::Hlsl { hlsl::template(template) } else { template };
        let (other, aggregate) = (self.rng.usize(2..=4), self.type_in_use());
        let mut pieces = template.split('$');
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let (hole, rest) = piece.split_at(2);
            let (what, size) = (hole.as_bytes()[0], hole.as_bytes()[1]);
            let len = match size {
                b'n' => len,
                b'k' => other,
                digit => usize::from(digit - b'0'),
            };
            let kind = match what.to_ascii_lowercase() {
                b'b' => Kind::Bool,
                b'i' => Kind::Int,
                b'u' => Kind::Uint,
                b'f' => Kind::Float,
                _ => kind,
            };
            text += &match what {
                b'x' => self.unstored_float(len, depth),
                b'a' => self.leaf(&aggregate, depth),
                b'c' => self.expression(&Type::Matrix(other, len), depth),
                b'r' => self.expression(&Type::Matrix(len, other), depth),
                b'q' => self.expression(&Type::Matrix(len, len), depth),
                b'[' => format!("[{}", self.index(len, depth)),
                b'p' => self.place(&Type::Vector(kind, len), true, depth).expect("the prelude has spares"),
                _ if what.is_ascii_uppercase() => self.spell(&Type::Vector(kind, len)),
                _ => self.expression(&Type::Vector(kind, len), depth),
            };
            text += rest;
        }
        format!("({text})")
    }

    fn leaf(&mut self, ty: &Type, depth: u8) -> String {
        let is_literal = matches!(ty, Type::Vector(..)) && self.one_in(5);
        let place = if is_literal { None } else { self.place(ty, false, depth) };
        place.unwrap_or_else(|| match *ty {
            _ if is_literal => self.constant(ty),
            Type::Vector(Kind::Bool, 1) => format!("bool({} & 1)", self.leaf(&Type::INT, 0)),
            Type::Vector(kind, 1) => self.literal(kind),
            _ => self.construct(ty, |this, part| this.leaf(part, 0)),
        })
    }

    fn construct(&mut self, ty: &Type, mut part: impl FnMut(&mut Self, &Type) -> String) -> String {
        let arguments: Vec<_> = ty.parts().iter().map(|ty| part(self, ty)).collect();
        format!("{}({})", self.constructor(ty), arguments.join(", "))
    }

    pub(super) fn constant(&mut self, ty: &Type) -> String {
        match *ty {
            Type::Vector(kind, 1) => self.literal(kind),
            _ => self.construct(ty, Self::constant),
        }
    }

    pub(super) fn literal(&mut self, kind: Kind) -> String {
        match kind {
            Kind::Bool => self.rng.bool().to_string(),
            Kind::Int => format!("int({:#x}u)", integer(&mut self.rng)),
            Kind::Uint => format!("{}u", integer(&mut self.rng)),
            Kind::Float => format!("({:?})", float(&mut self.rng)),
        }
    }

    /// A variable, or a part of one.
    pub(super) fn place(&mut self, wanted: &Type, writable: bool, depth: u8) -> Option<String> {
        let candidates = self.variables.iter().filter(|it| it.ty.holds(wanted) && (it.writable || !writable));
        let variable = self.rng.choice(candidates.cloned().collect::<Vec<_>>())?;
        let (mut text, mut ty) = (variable.name, variable.ty);
        while ty != *wanted {
            let parts = ty.parts();
            match (&ty, wanted) {
                (&Type::Vector(_, len), &Type::Vector(_, wanted)) if wanted > 1 || self.rng.bool() => {
                    let mut letters: Vec<_> = "xyzw".chars().take(len).collect();
                    self.rng.shuffle(&mut letters);
                    return Some(format!("{text}.{}", String::from_iter(&letters[..wanted])));
                }
                (Type::Struct(..), _) => {
                    let members: Vec<_> = (0..parts.len()).filter(|&at| parts[at].holds(wanted)).collect();
                    let member = self.pick(&members);
                    (text, ty) = (format!("{text}.m{member}"), parts[member].clone());
                }
                _ => (text, ty) = (format!("{text}[{}]", self.index(parts.len(), depth)), parts[0].clone()),
            }
        }
        Some(text)
    }

    fn index(&mut self, len: usize, depth: u8) -> String {
        match (depth.checked_sub(1), self.rng.u8(..3)) {
            (Some(below), 0) => format!("{} % {len}u", self.expression(&Type::UINT, below)),
            (Some(below), 1) => format!("({} & 255) % {len}", self.expression(&Type::INT, below)),
            _ => self.rng.usize(..len).to_string(),
        }
    }

    /// A call that gives a `result`, or any call.
    pub(super) fn call(&mut self, result: Option<&Type>, depth: u8) -> Option<String> {
        let candidates =
            self.functions.iter().filter(|function| result.is_none() || function.result.as_ref() == result);
        let function = self.rng.choice(candidates.cloned().collect::<Vec<_>>())?;
        self.calls_left = self.calls_left.checked_sub(1)?;
        let argument = |(direction, ty): &(&str, Type)| match *direction {
            "in" => Some(self.expression(ty, depth)),
            _ => self.place(ty, true, depth),
        };
        let arguments = function.parameters.iter().map(argument).collect::<Option<Vec<_>>>()?;
        Some(format!("{}({})", function.name, arguments.join(", ")))
    }
}

/// Small, extreme or anything.
pub fn integer(rng: &mut fastrand::Rng) -> u32 {
    match rng.u8(..4) {
        0 => rng.i32(-8..=8).cast_unsigned(),
        1 => [0, 1, 0x7fff_ffff, 0x8000_0000, 0xffff_ffff, 0x8000_0001][rng.usize(..6)],
        _ => rng.u32(..),
    }
}

/// A float that may be stored.
pub fn float(rng: &mut fastrand::Rng) -> f32 {
    f32::from(rng.i8(-64..=64)) / 4.0
}
