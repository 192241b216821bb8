//! The integer expression of an `#if` or a `#line`, once its macros are expanded.

use super::Token;
use crate::compiler::system::limits;

/// C computes conditions in 64 bits, signed unless an operand is unsigned.
#[derive(Clone, Copy)]
struct Number {
    bits: i64,
    is_unsigned: bool,
}

/// `None` after a division by zero, which is an error only if the result depends on it.
type Value = Option<Number>;

/// Whether the expression is not zero, or what is wrong with it.
pub(super) fn holds(tokens: &[Token]) -> Result<bool, String> {
    let mut parser = Parser { rest: tokens, depth: 0 };
    let value = parser.conditional()?;
    match parser.rest.first() {
        Some(extra) => Err(format!("`{}` is out of place", extra.text)),
        None => Ok(value.ok_or("it divides by zero")?.bits != 0),
    }
}

/// The value of the expression that the tokens start with, and the tokens after it.
pub(super) fn leading_number(tokens: &[Token]) -> Option<(u32, &[Token])> {
    tokens.first().filter(|first| !first.is_identifier())?;
    let mut parser = Parser { rest: tokens, depth: 0 };
    let number = parser.conditional().ok()??;
    Some((number.bits.try_into().ok()?, parser.rest))
}

struct Parser<'t> {
    rest: &'t [Token],
    depth: usize,
}

impl<'t> Parser<'t> {
    fn take(&mut self) -> Result<&'t Token, String> {
        self.rest.split_off_first().ok_or_else(|| "it is cut short".to_owned())
    }

    fn expect(&mut self, text: &str) -> Result<(), String> {
        if self.take()?.is(text) { Ok(()) } else { Err(format!("a `{text}` is missing")) }
    }

    fn nested(&mut self, parse: fn(&mut Self) -> Result<Value, String>) -> Result<Value, String> {
        self.depth += 1;
        if self.depth > limits::MACRO_DEPTH {
            return Err(format!("it nests deeper than the limit of {}", limits::MACRO_DEPTH));
        }
        let value = parse(self);
        self.depth -= 1;
        value
    }

    fn conditional(&mut self) -> Result<Value, String> {
        let test = self.binary(1)?;
        if !self.rest.first().is_some_and(|token| token.is("?")) {
            return Ok(test);
        }
        self.take()?;
        let accept = self.nested(Self::conditional)?;
        self.expect(":")?;
        let reject = self.nested(Self::conditional)?;
        Ok(test.and_then(|test| if test.bits != 0 { accept } else { reject }))
    }

    /// Reads the operators that bind at least as tightly as `lowest`.
    fn binary(&mut self, lowest: u8) -> Result<Value, String> {
        let mut left = self.nested(Self::unary)?;
        while let Some(own) = self.rest.first().and_then(precedence).filter(|&own| own >= lowest) {
            let operator = &*self.take()?.text;
            let right = self.binary(own + 1)?;
            left = match (operator, left) {
                ("&&", Some(Number { bits: 0, .. })) => Some(truth(false)),
                ("||", Some(Number { bits, .. })) if bits != 0 => Some(truth(true)),
                _ => left.zip(right).and_then(|(left, right)| apply(operator, left, right)),
            };
        }
        Ok(left)
    }

    fn unary(&mut self) -> Result<Value, String> {
        let token = self.take()?;
        Ok(match &*token.text {
            "(" => {
                let value = self.conditional()?;
                self.expect(")")?;
                value
            }
            "+" => self.nested(Self::unary)?,
            "-" => self.nested(Self::unary)?.map(|number| Number { bits: number.bits.wrapping_neg(), ..number }),
            "~" => self.nested(Self::unary)?.map(|number| Number { bits: !number.bits, ..number }),
            "!" => self.nested(Self::unary)?.map(|number| truth(number.bits == 0)),
            // A name that is not a macro counts as zero.
            text if token.is_identifier() => Some(truth(text == "true")),
            text => Some(integer(text).ok_or_else(|| format!("`{text}` is not an integer"))?),
        })
    }
}

fn truth(holds: bool) -> Number {
    Number { bits: holds.into(), is_unsigned: false }
}

fn integer(text: &str) -> Option<Number> {
    let text = text.to_ascii_lowercase();
    let digits = text.trim_end_matches(['u', 'l']);
    let value = match digits.as_bytes() {
        [b'0', b'x', ..] => u64::from_str_radix(&digits[2..], 16),
        [b'0', b'b', ..] => u64::from_str_radix(&digits[2..], 2),
        [b'0', ..] => u64::from_str_radix(digits, 8),
        _ => digits.parse(),
    };
    let bits = value.ok()?.cast_signed();
    Some(Number { bits, is_unsigned: text.contains('u') || bits < 0 })
}

fn precedence(operator: &Token) -> Option<u8> {
    const LEVELS: [&[&str]; 10] = [
        &["||"],
        &["&&"],
        &["|"],
        &["^"],
        &["&"],
        &["==", "!="],
        &["<", ">", "<=", ">="],
        &["<<", ">>"],
        &["+", "-"],
        &["*", "/", "%"],
    ];
    (1..).zip(LEVELS).find(|(_, level)| level.contains(&&*operator.text)).map(|(precedence, _)| precedence)
}

fn apply(operator: &str, left: Number, right: Number) -> Value {
    let is_shift = matches!(operator, "<<" | ">>");
    let is_unsigned = left.is_unsigned || right.is_unsigned && !is_shift;
    // Both kinds of operand fit 128 bits, so one signed operation serves.
    let widen = |number: Number| if is_unsigned { i128::from(number.bits.cast_unsigned()) } else { number.bits.into() };
    let (a, b) = (widen(left), widen(right));
    let wide = match operator {
        "||" => return Some(truth(a != 0 || b != 0)),
        "&&" => return Some(truth(a != 0 && b != 0)),
        "==" => return Some(truth(a == b)),
        "!=" => return Some(truth(a != b)),
        "<" => return Some(truth(a < b)),
        ">" => return Some(truth(a > b)),
        "<=" => return Some(truth(a <= b)),
        ">=" => return Some(truth(a >= b)),
        "|" => a | b,
        "^" => a ^ b,
        "&" => a & b,
        "<<" => a << b.clamp(0, 64),
        ">>" => a >> b.clamp(0, 64),
        "+" => a + b,
        "-" => a - b,
        "*" => a.wrapping_mul(b),
        "/" => a.checked_div(b)?,
        "%" => a.checked_rem(b)?,
        _ => unreachable!("`{operator}` has no precedence"),
    };
    Some(Number { bits: wide as i64, is_unsigned })
}
