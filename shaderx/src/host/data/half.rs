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

    /// The same from an `f64`, rounded once.
    pub const fn from_f64(value: f64) -> Self {
        let near = value as f32;
        if value.is_nan() || near as f64 == value || near.to_bits() % 2 == 1 {
            return Self::from_f32(near);
        }
        // Of the two neighbours, the odd one is never a tie between halves.
        let is_short = (near as f64).abs() < value.abs();
        Self::from_f32(f32::from_bits(if is_short { near.to_bits() + 1 } else { near.to_bits() - 1 }))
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
    fn a_double_just_beside_a_tie_goes_to_the_nearer_half() {
        for bits in 0..INFINITY - 1 {
            let [low, high] = [bits, bits + 1].map(|bits| f64::from(F16(bits).to_f32()));
            let tie = f64::midpoint(low, high);
            assert_eq!(F16::from_f64(tie.next_down()).0, bits);
            assert_eq!(F16::from_f64(-tie.next_up()).0, (bits + 1) | SIGN);
            assert_eq!(F16::from_f64(tie).0, bits.next_multiple_of(2));
        }
        assert_eq!([1e300, 1e-300, f64::NAN].map(|value| F16::from_f64(value).0), [INFINITY, 0, NAN]);
    }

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
