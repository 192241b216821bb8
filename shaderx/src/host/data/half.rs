use core::fmt;

use bytemuck::{Pod, Zeroable};

const SIGN: u16 = 0x8000;
const INFINITY: u16 = 0x7c00;
const NAN: u16 = 0x7e00;
const SMALLEST_NORMAL: u16 = 0x0400;
/// How many more mantissa bits an `f32` has.
const EXTRA_BITS: u32 = 13;
/// The difference between the two exponent biases, in the place of an `f32`'s exponent.
const REBIAS: u32 = (127 - 15) << 23;
/// The value of a subnormal's lowest bit.
const SUBNORMAL_STEP: f32 = 1.0 / (1 << 24) as f32;

/// A half-precision float, for storage: convert it to `f32` to compute.
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub struct F16(u16);

// SAFETY: a transparent wrapper of an integer.
unsafe impl Zeroable for F16 {}
// SAFETY: as above.
unsafe impl Pod for F16 {}

impl F16 {
    /// The value with these IEEE 754 bits.
    pub const fn from_bits(bits: u16) -> Self {
        Self(bits)
    }

    /// Its IEEE 754 bits.
    pub const fn to_bits(self) -> u16 {
        self.0
    }

    /// The nearest value, with ties to even. What is too large becomes infinite.
    pub const fn from_f32(value: f32) -> Self {
        let magnitude = value.abs();
        let bits = if value.is_nan() {
            NAN
        } else if magnitude >= 65536.0 {
            INFINITY
        } else if magnitude < Self(SMALLEST_NORMAL).to_f32() {
            // The lowest bit of one half is a subnormal's step, so the addition does the rounding.
            ((magnitude + 0.5).to_bits() - 0.5f32.to_bits()) as u16
        } else {
            let wide = magnitude.to_bits() - REBIAS;
            let odd = (wide >> EXTRA_BITS) & 1;
            ((wide + (1 << (EXTRA_BITS - 1)) - 1 + odd) >> EXTRA_BITS) as u16
        };
        Self(if value.is_sign_negative() { bits | SIGN } else { bits })
    }

    /// The same value as an `f32`.
    pub const fn to_f32(self) -> f32 {
        let magnitude = match self.0 & !SIGN {
            bits @ ..SMALLEST_NORMAL => bits as f32 * SUBNORMAL_STEP,
            bits @ ..INFINITY => f32::from_bits(((bits as u32) << EXTRA_BITS) + REBIAS),
            INFINITY => f32::INFINITY,
            _ => f32::NAN,
        };
        if self.0 & SIGN == 0 { magnitude } else { -magnitude }
    }
}

impl From<f32> for F16 {
    fn from(value: f32) -> Self {
        Self::from_f32(value)
    }
}

impl From<F16> for f32 {
    fn from(value: F16) -> Self {
        value.to_f32()
    }
}

impl PartialEq for F16 {
    fn eq(&self, other: &Self) -> bool {
        self.to_f32() == other.to_f32()
    }
}

impl fmt::Debug for F16 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_f32().fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn known_values() {
        for (value, bits) in [(1.0, 0x3c00), (-2.0, 0xc000), (65504.0, 0x7bff), (SUBNORMAL_STEP, 1), (-0.0, SIGN)] {
            assert_eq!(F16::from_f32(value).to_bits(), bits);
            assert_eq!(F16::from_bits(bits).to_f32().to_bits(), value.to_bits());
        }
        assert_eq!(F16::from_f32(65520.0).to_bits(), INFINITY);
        assert_eq!(F16::from_f32(f32::MIN).to_f32(), f32::NEG_INFINITY);
        assert!(F16::from_f32(f32::NAN).to_f32().is_nan());
    }

    #[test]
    fn every_gap_rounds_to_nearest_even() {
        for below in 0..INFINITY - 1 {
            let above = below + 1;
            let middle = (F16(below).to_f32() + F16(above).to_f32()) / 2.0;
            let rounded = [F16(below).to_f32(), middle.next_down(), middle, middle.next_up()].map(F16::from_f32);
            assert_eq!(rounded.map(F16::to_bits), [below, below, above & !1, above]);
        }
    }
}
