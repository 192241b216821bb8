//! What a run leaves behind, read from the runner's output.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

/// One component of an output or a texel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    /// A `half`.
    Half(f32),
    /// A `float`.
    Float(f32),
    /// A signed integer.
    Signed(i32),
    /// An unsigned integer or a boolean.
    Unsigned(u32),
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Half(value) | Self::Float(value) => write!(f, "{value:?}"),
            Self::Signed(value) => write!(f, "{value}"),
            Self::Unsigned(value) => write!(f, "{value}u"),
        }
    }
}

/// Where a component of an output is.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct OutputPlace {
    /// The output's attribute, such as `position` or `color(0)`.
    pub attribute: String,
    /// The component, or the element of an array.
    pub component: u32,
    /// The vertex or fragment.
    pub invocation: u32,
}

/// Where a channel of a texel is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct TexelPlace {
    /// The texture's id.
    pub texture: u64,
    /// X, Y, Z, layer and level.
    pub address: [u32; 5],
    /// The channel.
    pub channel: u32,
}

/// All that a run did.
#[derive(Clone, Debug, Default)]
pub struct Outcome {
    /// The contents of the buffers afterwards.
    pub buffers: Vec<Vec<u8>>,
    /// What the vertices, and the fragments that were not discarded, returned.
    pub outputs: BTreeMap<OutputPlace, Number>,
    /// The texels that were written.
    pub texels: BTreeMap<TexelPlace, Number>,
    /// The fragments that were discarded.
    pub discarded: BTreeSet<u32>,
    /// The threads that took a derivative, or a neighbour's value, while a lane of their quad was missing.
    pub missing_lanes: BTreeSet<u32>,
    /// The lines on which a statement began, if the dispatch asked for them.
    pub lines: BTreeSet<usize>,
}

impl Outcome {
    /// `sizes` are the buffers', and `attributes` the outputs'.
    pub(super) fn read(mut bytes: &[u8], sizes: impl Iterator<Item = usize>, attributes: &[String]) -> Option<Self> {
        let mut outcome = Self::default();
        for size in sizes {
            outcome.buffers.push(bytes.split_off(..size)?.to_vec());
        }
        for line in str::from_utf8(bytes).ok()?.lines() {
            let (event, numbers) = line.split_once(' ')?;
            let numbers: Vec<u64> = numbers.split(' ').map(|number| number.parse().ok()).collect::<Option<_>>()?;
            match (event, &numbers[..]) {
                ("output", &[invocation, output, component, kind, bits]) => {
                    let attribute = attributes.get(output as usize)?.clone();
                    let place = OutputPlace { attribute, component: component as u32, invocation: invocation as u32 };
                    outcome.outputs.insert(place, number(kind, bits)?);
                }
                ("texel", &[texture, x, y, z, layer, level, channel, kind, bits]) => {
                    let address = [x, y, z, layer, level].map(|it| it as u32);
                    outcome
                        .texels
                        .insert(TexelPlace { texture, address, channel: channel as u32 }, number(kind, bits)?);
                }
                ("discarded", &[invocation]) => _ = outcome.discarded.insert(invocation as u32),
                ("missing-lane", &[invocation]) => _ = outcome.missing_lanes.insert(invocation as u32),
                ("line", &[line]) => _ = outcome.lines.insert(line as usize),
                _ => return None,
            }
        }
        outcome.outputs.retain(|place, _| !outcome.discarded.contains(&place.invocation));
        Some(outcome)
    }
}

fn number(kind: u64, bits: u64) -> Option<Number> {
    let bits = bits as u32;
    match kind as u8 {
        b'h' => Some(Number::Half(f32::from_bits(bits))),
        b'f' => Some(Number::Float(f32::from_bits(bits))),
        b'i' => Some(Number::Signed(bits as i32)),
        b'u' => Some(Number::Unsigned(bits)),
        _ => None,
    }
}
