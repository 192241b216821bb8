//! Scalars, and the conversions between their types.

use std::fmt;

use super::{Result, Stop, invalid};
use crate::host::F16;

const LARGEST_F16: f64 = 65504.0;

/// The types of the standard. Expressions with one of wgpu's own are left to naga.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::compiler::read::wgsl) enum Kind {
    Bool,
    AbstractInt,
    I32,
    U32,
    AbstractFloat,
    F32,
    F16,
}

/// Always finite, and within the range and precision of its kind.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::compiler::read::wgsl) enum Number {
    Bool(bool),
    Integer(Kind, i64),
    Float(Kind, f64),
}

impl Kind {
    pub fn is_float(self) -> bool {
        matches!(self, Self::AbstractFloat | Self::F32 | Self::F16)
    }

    pub fn is_abstract(self) -> bool {
        matches!(self, Self::AbstractInt | Self::AbstractFloat)
    }

    /// The type that `let` gives it.
    pub fn concrete(self) -> Self {
        match self {
            Self::AbstractInt => Self::I32,
            Self::AbstractFloat => Self::F32,
            _ => self,
        }
    }

    /// Whether a value becomes `other` without being asked to.
    pub fn converts_to(self, other: Self) -> bool {
        match self {
            Self::AbstractInt => other != Self::Bool,
            Self::AbstractFloat => other.is_float(),
            _ => self == other,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Bool => "bool",
            Self::AbstractInt => "an abstract integer",
            Self::I32 => "i32",
            Self::U32 => "u32",
            Self::AbstractFloat => "an abstract float",
            Self::F32 => "f32",
            Self::F16 => "f16",
        }
    }
}

impl Number {
    pub fn zero(kind: Kind) -> Self {
        match kind {
            Kind::Bool => Self::Bool(false),
            Kind::AbstractInt | Kind::I32 | Kind::U32 => Self::Integer(kind, 0),
            Kind::AbstractFloat | Kind::F32 | Kind::F16 => Self::Float(kind, 0.0),
        }
    }

    /// Rounds to the precision of `kind`.
    pub fn float(kind: Kind, exact: f64) -> Result<Self> {
        let (rounded, largest) = match kind {
            Kind::F32 => (f64::from(exact as f32), f64::from(f32::MAX)),
            Kind::F16 => (F16::from_f64(exact).to_f32().into(), LARGEST_F16),
            _ => (exact, f64::MAX),
        };
        if exact.is_nan() {
            return invalid("its value is not a number");
        }
        if exact.abs() > largest {
            return invalid(format!("its value is infinite, or too large for {}", kind.name()));
        }
        Ok(Self::Float(kind, rounded))
    }

    /// Fails if `kind` cannot hold the value.
    pub fn integer(kind: Kind, exact: i128) -> Result<Self> {
        let wrapped = Self::wrapping(kind, exact);
        if wrapped.as_integer().map(i128::from) == Ok(exact) {
            return Ok(wrapped);
        }
        invalid(format!("{exact} does not fit in {}", kind.name()))
    }

    pub fn wrapping(kind: Kind, exact: i128) -> Self {
        match kind {
            Kind::I32 => Self::Integer(kind, (exact as i32).into()),
            Kind::U32 => Self::Integer(kind, (exact as u32).into()),
            _ => Self::Integer(kind, exact as i64),
        }
    }

    /// The result of arithmetic, which wraps unless it is abstract.
    pub fn arithmetic(kind: Kind, exact: i128) -> Result<Self> {
        if kind == Kind::AbstractInt { Self::integer(kind, exact) } else { Ok(Self::wrapping(kind, exact)) }
    }

    pub fn kind(self) -> Kind {
        match self {
            Self::Bool(_) => Kind::Bool,
            Self::Integer(kind, _) | Self::Float(kind, _) => kind,
        }
    }

    pub fn as_integer(self) -> Result<i64> {
        if let Self::Integer(_, value) = self { Ok(value) } else { Err(Stop::Unknown) }
    }

    pub fn as_bool(self) -> Result<bool> {
        if let Self::Bool(value) = self { Ok(value) } else { Err(Stop::Unknown) }
    }

    pub fn to_f64(self) -> f64 {
        match self {
            Self::Bool(value) => value.into(),
            Self::Integer(_, value) => value as f64,
            Self::Float(_, value) => value,
        }
    }

    /// What `u32(x)` and the like make of it.
    pub fn convert(self, to: Kind) -> Result<Self> {
        match self {
            _ if to == Kind::Bool => Ok(Self::Bool(self.to_f64() != 0.0)),
            _ if to.is_float() => Self::float(to, self.to_f64()),
            Self::Bool(value) => Ok(Self::Integer(to, value.into())),
            Self::Integer(Kind::AbstractInt, value) => Self::integer(to, value.into()),
            Self::Integer(_, value) => Ok(Self::wrapping(to, value.into())),
            Self::Float(from, value) => {
                // The limits are the outermost integers that the float's own type has.
                let (lowest, highest) = match (to, from) {
                    (Kind::I32, Kind::F32) => (i32::MIN.into(), 2_147_483_520.0),
                    (Kind::I32, _) => (i32::MIN.into(), i32::MAX.into()),
                    (_, Kind::F32) => (0.0, 4_294_967_040.0),
                    _ => (0.0, u32::MAX.into()),
                };
                Ok(Self::Integer(to, value.clamp(lowest, highest) as i64))
            }
        }
    }

    /// Reads a literal. One that is malformed or out of range is left for naga to report.
    pub fn parse(text: &str) -> Result<Self> {
        let hexadecimal = text.strip_prefix("0x").or_else(|| text.strip_prefix("0X"));
        let digits = hexadecimal.unwrap_or(text);
        let has_exponent = digits.contains(if hexadecimal.is_some() { ['p', 'P'] } else { ['e', 'E'] });
        let (kind, digits) = match digits.as_bytes() {
            [.., b'i'] => (Kind::I32, &digits[..digits.len() - 1]),
            [.., b'u'] => (Kind::U32, &digits[..digits.len() - 1]),
            [.., b'f'] if hexadecimal.is_none() || has_exponent => (Kind::F32, &digits[..digits.len() - 1]),
            [.., b'h'] => (Kind::F16, &digits[..digits.len() - 1]),
            _ if has_exponent || digits.contains('.') => (Kind::AbstractFloat, digits),
            _ => (Kind::AbstractInt, digits),
        };
        let has_leading_zero = hexadecimal.is_none() && digits.len() > 1 && digits.starts_with('0');
        let number = match (kind.is_float(), hexadecimal) {
            _ if has_leading_zero && !has_exponent && !digits.contains('.') => None,
            (true, Some(_)) => hexadecimal_float(digits).and_then(|value| Self::float(kind, value).ok()),
            (true, None) => digits.parse().ok().and_then(|value| Self::float(kind, value).ok()),
            (false, _) => {
                let value = i128::from_str_radix(digits, if hexadecimal.is_some() { 16 } else { 10 });
                value.ok().and_then(|value| Self::integer(kind, value).ok())
            }
        };
        number.ok_or(Stop::Unknown)
    }
}

fn hexadecimal_float(digits: &str) -> Option<f64> {
    let (mantissa, exponent) = digits.split_once(['p', 'P']).unwrap_or((digits, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let mantissa = u128::from_str_radix(&[whole, fraction].concat(), 16).ok()?;
    let exponent = exponent.parse::<i16>().ok()?;
    Some(times_power_of_two(mantissa as f64, i32::from(exponent) - 4 * fraction.len() as i32))
}

/// In steps, since the power alone may be out of range where the product is not.
pub(super) fn times_power_of_two(value: f64, exponent: i32) -> f64 {
    let exponent = exponent.clamp(-3000, 3000);
    let third = 2_f64.powi(exponent / 3);
    value * third * third * 2_f64.powi(exponent - exponent / 3 * 2)
}

/// As WGSL text of the same type and value, which can stand wherever an operand can.
impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = match *self {
            Self::Bool(value) => value.to_string(),
            // The lowest integers have no literal.
            Self::Integer(_, i64::MIN) => format!("{} - 1", i64::MIN + 1),
            Self::Integer(Kind::I32, value) if value == i64::from(i32::MIN) => format!("{}i - 1i", value + 1),
            Self::Integer(Kind::I32, value) => format!("{value}i"),
            Self::Integer(Kind::U32, value) => format!("{value}u"),
            Self::Integer(_, value) => value.to_string(),
            // The shortest digits of the largest `f32` are above it, and so out of range.
            Self::Float(Kind::F32, value) if value.abs() < f64::from(f32::MAX) => format!("{:?}f", value as f32),
            Self::Float(Kind::F32, value) => format!("{value:?}f"),
            Self::Float(Kind::F16, value) => format!("{value:?}h"),
            Self::Float(_, value) => format!("{value:?}"),
        };
        if text.starts_with('-') { write!(f, "({text})") } else { f.write_str(&text) }
    }
}
