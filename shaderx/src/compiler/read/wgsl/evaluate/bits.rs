//! The built-in functions that work on bits: counting, fields, packing and `bitcast`.

use super::number::{Kind, Number};
use super::operators::dot;
use super::value::Value;
use super::{Result, Stop, invalid};
use crate::host::F16;

/// `None` if the function is not one of these.
pub(super) fn call(name: &str, arguments: &[Value]) -> Option<Result<Value>> {
    Some(match (name, arguments) {
        ("countLeadingZeros", [value]) => each_word(value, |word, _| word.leading_zeros()),
        ("countOneBits", [value]) => each_word(value, |word, _| word.count_ones()),
        ("countTrailingZeros", [value]) => each_word(value, |word, _| word.trailing_zeros()),
        ("reverseBits", [value]) => each_word(value, |word, _| word.reverse_bits()),
        ("firstTrailingBit", [value]) => each_word(value, |word, _| if word == 0 { !0 } else { word.trailing_zeros() }),
        ("firstLeadingBit", [value]) => each_word(value, |word, is_signed| {
            let differing = if is_signed && word.cast_signed() < 0 { !word } else { word };
            differing.checked_ilog2().unwrap_or(!0)
        }),
        ("extractBits", [value, offset, count]) => extract_bits(value, offset, count),
        ("insertBits", [value, inserted, offset, count]) => insert_bits(value, inserted, offset, count),
        ("dot4I8Packed", [a, b]) => dot_of_bytes("4xI8", a, b),
        ("dot4U8Packed", [a, b]) => dot_of_bytes("4xU8", a, b),
        ("quantizeToF16", [value]) => quantize(value),
        (_, [value]) if name.starts_with("pack") => pack(&name["pack".len()..], value),
        (_, [value]) if name.starts_with("unpack") => unpack(&name["unpack".len()..], value),
        _ => return None,
    })
}

/// `change` also learns whether the word is signed.
fn each_word(value: &Value, change: impl Fn(u32, bool) -> u32) -> Result<Value> {
    Value::zip(&[value.concrete()?], &|only| {
        let kind = only[0].kind();
        Ok(Number::wrapping(kind, change(only[0].as_integer()? as u32, kind == Kind::I32).into()))
    })
}

fn word(value: &Value) -> Result<u32> {
    Ok(value.with_kind(Kind::U32)?.scalar()?.as_integer()? as u32)
}

pub(in crate::compiler::read::wgsl) fn bit_range(offset: &Value, count: &Value) -> Result<(u32, u32)> {
    let (offset, count) = (word(offset)?, word(count)?);
    if offset.saturating_add(count) > 32 {
        invalid("the offset and the count go past 32 bits")
    } else {
        Ok((offset, count))
    }
}

/// The `count` bits from `offset` on, with their sign extended if they have one.
fn field(word: u32, offset: u32, count: u32, is_signed: bool) -> i64 {
    let raised = u64::from(word).checked_shl(64 - offset - count).filter(|_| count > 0).unwrap_or(0);
    let down = (64 - count).min(63);
    if is_signed { raised.cast_signed() >> down } else { (raised >> down).cast_signed() }
}

fn extract_bits(value: &Value, offset: &Value, count: &Value) -> Result<Value> {
    let (offset, count) = bit_range(offset, count)?;
    each_word(value, |word, is_signed| field(word, offset, count, is_signed) as u32)
}

fn insert_bits(value: &Value, inserted: &Value, offset: &Value, count: &Value) -> Result<Value> {
    let (offset, count) = bit_range(offset, count)?;
    let mask = ((1_i64 << count) - 1) << offset;
    let operands = Value::unify(&[value.clone(), inserted.clone()])?;
    Value::zip(&[operands[0].concrete()?, operands[1].concrete()?], &|pair| {
        let bits = pair[0].as_integer()? & !mask | pair[1].as_integer()? << offset & mask;
        Ok(Number::wrapping(pair[0].kind(), bits.into()))
    })
}

fn dot_of_bytes(format: &str, a: &Value, b: &Value) -> Result<Value> {
    dot(&unpack(format, a)?, &unpack(format, b)?)
}

fn quantize(value: &Value) -> Result<Value> {
    Value::zip(&[value.with_kind(Kind::F32)?], &|only| only[0].convert(Kind::F16)?.convert(Kind::F32))
}

/// The number of components in a packed word, and their type once they are unpacked.
fn packing(format: &str) -> Result<(u32, Kind)> {
    match format {
        "4x8snorm" | "4x8unorm" => Ok((4, Kind::F32)),
        "2x16snorm" | "2x16unorm" | "2x16float" => Ok((2, Kind::F32)),
        "4xI8" | "4xI8Clamp" => Ok((4, Kind::I32)),
        "4xU8" | "4xU8Clamp" => Ok((4, Kind::U32)),
        _ => Err(Stop::Unknown),
    }
}

fn pack(format: &str, value: &Value) -> Result<Value> {
    let (count, kind) = packing(format)?;
    let (numbers, width) = (value.with_kind(kind)?.numbers()?, 32 / count);
    if numbers.len() != count as usize {
        return Err(Stop::Unknown);
    }
    let (mask, mut packed) = ((1_i64 << width) - 1, 0);
    for number in numbers.into_iter().rev() {
        let scaled = |lowest: f64, scale: i64| (0.5 + scale as f64 * number.to_f64().clamp(lowest, 1.0)).floor() as i64;
        let bits = match format {
            "4x8snorm" | "2x16snorm" => scaled(-1.0, mask / 2),
            "4x8unorm" | "2x16unorm" => scaled(0.0, mask),
            "2x16float" => F16::from_f64(number.convert(Kind::F16)?.to_f64()).to_bits().into(),
            "4xI8Clamp" => number.as_integer()?.clamp(-128, 127),
            "4xU8Clamp" => number.as_integer()?.min(255),
            _ => number.as_integer()?,
        };
        packed = packed << width | bits & mask;
    }
    Ok(Number::Integer(Kind::U32, packed).into())
}

fn unpack(format: &str, value: &Value) -> Result<Value> {
    let ((count, kind), packed) = (packing(format)?, word(value)?);
    let width = 32 / count;
    let mask = f64::from((1_u32 << width) - 1);
    let mut numbers = Vec::new();
    for index in 0..count {
        let bits = |is_signed: bool| field(packed, index * width, width, is_signed);
        numbers.push(match format {
            "4x8snorm" | "2x16snorm" => Number::float(kind, (bits(true) as f64 / (mask / 2.0).floor()).max(-1.0))?,
            "4x8unorm" | "2x16unorm" => Number::float(kind, bits(false) as f64 / mask)?,
            "2x16float" => Number::float(kind, F16::from_bits(bits(false) as u16).to_f32().into())?,
            "4xI8" | "4xU8" => Number::Integer(kind, bits(kind == Kind::I32)),
            _ => return Err(Stop::Unknown),
        });
    }
    Ok(Value::from_numbers(numbers))
}

/// The bits of `value` as the type of `zero`.
pub(super) fn bitcast(value: &Value, zero: &Value) -> Result<Value> {
    let kind = zero.kind();
    // An abstract integer is an `i32`, unless it is only a `u32` that is being named as one.
    let value = match value.with_kind(Kind::U32) {
        Ok(unsigned) if kind == Kind::U32 => unsigned,
        _ => value.concrete()?,
    };
    let mut bytes = Vec::new();
    for number in value.numbers()? {
        match number {
            Number::Integer(_, value) => bytes.extend((value as u32).to_le_bytes()),
            Number::Float(Kind::F16, value) => bytes.extend(F16::from_f64(value).to_bits().to_le_bytes()),
            Number::Float(_, value) => bytes.extend((value as f32).to_le_bytes()),
            Number::Bool(_) => return Err(Stop::Unknown),
        }
    }
    let width = if kind == Kind::F16 { 2 } else { 4 };
    if kind == Kind::Bool || bytes.len() != width * zero.numbers()?.len() {
        return Err(Stop::Unknown);
    }
    let mut numbers = Vec::new();
    for bytes in bytes.chunks(width) {
        let bits = bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u32::from(byte));
        numbers.push(match kind {
            Kind::F16 => Number::float(kind, F16::from_bits(bits as u16).to_f32().into())?,
            Kind::F32 => Number::float(kind, f32::from_bits(bits).into())?,
            _ => Number::wrapping(kind, bits.into()),
        });
    }
    Ok(Value::from_numbers(numbers))
}
