//! Fingerprints that tell whether something changed.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::num::ParseIntError;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A 128-bit fingerprint. It guards against accidents, not against forgery.
///
/// The standard library's hashers may change between releases, and are slow in a build script,
/// which is compiled without optimisation. This one takes sixteen bytes in a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Digest(u128);

impl Digest {
    /// The fingerprint of some bytes, which is the same on every machine.
    pub fn of_bytes(bytes: &[u8]) -> Self {
        let mut state = State(0);
        state.write(bytes);
        Self(state.0)
    }

    /// The fingerprint of a value, which is the same for one release of Rust.
    pub fn of(value: &(impl Hash + ?Sized)) -> Self {
        let mut state = State(0);
        value.hash(&mut state);
        Self(state.0)
    }
}

struct State(u128);

impl State {
    /// Each step can be undone, so a change within one block always shows.
    fn absorb(&mut self, block: u128) {
        const ODD: u128 = 0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835;
        let mixed = (self.0 ^ block).wrapping_mul(ODD);
        let mixed = (mixed ^ (mixed >> 64)).wrapping_mul(ODD);
        self.0 = !(mixed ^ (mixed >> 64));
    }
}

impl Hasher for State {
    fn write(&mut self, bytes: &[u8]) {
        let (mut blocks, tail) = bytes.as_chunks::<16>();
        while let [block, rest @ ..] = blocks {
            self.absorb(u128::from_le_bytes(*block));
            blocks = rest;
        }
        let mut last = [0; 16];
        last[..tail.len()].copy_from_slice(tail);
        last[15] = tail.len() as u8;
        self.absorb(u128::from_le_bytes(last));
    }

    fn write_u8(&mut self, value: u8) {
        self.absorb(value.into());
    }

    fn write_u32(&mut self, value: u32) {
        self.absorb(value.into());
    }

    fn write_u64(&mut self, value: u64) {
        self.absorb(value.into());
    }

    fn write_u128(&mut self, value: u128) {
        self.absorb(value);
    }

    // A cross-compiled app must agree with its build script, whatever its pointer width.
    fn write_usize(&mut self, value: usize) {
        self.absorb(value as u128);
    }

    fn finish(&self) -> u64 {
        self.0 as u64
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032x}", self.0)
    }
}

impl FromStr for Digest {
    type Err = ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        u128::from_str_radix(text, 16).map(Self)
    }
}

impl Serialize for Digest {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Digest {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::Digest;

    #[test]
    fn every_length_and_every_bit_counts() {
        let mut inputs: Vec<Vec<u8>> = (0..70).map(|len| vec![0; len]).collect();
        for bit in 0..40 * 8 {
            let mut bytes = vec![0; 40];
            bytes[bit / 8] = 1 << (bit % 8);
            inputs.push(bytes);
        }
        let digests: BTreeSet<Digest> = inputs.iter().map(|bytes| Digest::of_bytes(bytes)).collect();
        assert_eq!(digests.len(), inputs.len());
    }
}
