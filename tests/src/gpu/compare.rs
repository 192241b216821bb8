//! What a run leaves behind, and whether two runs agree.

use std::collections::BTreeMap;

use shaderx::compiler::model::ResourceKind;
use shaderx::layout::Scalar;

use super::buffer;
use super::texture::{Channel, Format, TARGET_SIZE, Texture};
use super::workload::{Content, Workload};

/// Translators may order float operations differently, but do no more than that.
const TOLERANCE: f32 = 1.0 / 512.0;

/// The bytes of everything that a run can write.
#[derive(Clone, Debug, Default)]
pub struct Readback {
    /// Writable resources, by their index in the reflection and their element.
    pub resources: BTreeMap<(usize, usize), Vec<u8>>,
    /// The colour attachments, by location.
    pub colors: BTreeMap<usize, Vec<u8>>,
    /// The depth attachment.
    pub depth: Vec<u8>,
}

impl Readback {
    /// The same with the rows of each attachment reversed.
    #[must_use]
    pub fn upside_down(mut self) -> Self {
        for bytes in self.colors.values_mut().chain([&mut self.depth]) {
            *bytes = bytes.chunks(bytes.len() / TARGET_SIZE as usize).rev().flatten().copied().collect();
        }
        self
    }
}

impl Workload<'_> {
    /// Says where `actual` differs from `expected`, if it does.
    pub fn compare(&self, expected: &Readback, actual: &Readback) -> Result<(), String> {
        for (location, target) in self.targets().iter().enumerate() {
            if let Some(target) = target {
                let (expected, actual) = (&expected.colors[&location], &actual.colors[&location]);
                compare_texels(&target.texture, target.written, expected, actual)
                    .map_err(|difference| format!("colour {location}: {difference}"))?;
            }
        }
        compare_texels(&Texture::attachment(Format::DEPTH, 1), [true; 4], &expected.depth, &actual.depth)
            .map_err(|difference| format!("depth: {difference}"))?;
        for (&(index, element), expected) in &expected.resources {
            let resource = &self.interface.resources[index];
            let content = &self.contents[index][element];
            // What the WGSL does not bind stays as it was.
            let actual = actual.resources.get(&(index, element)).map_or(content.bytes(), Vec::as_slice);
            let outcome = match (content, &resource.kind) {
                (Content::Texture(texture), _) => compare_texels(texture, [true; 4], expected, actual),
                (_, ResourceKind::Buffer { ty, .. }) => {
                    summarize(buffer::leaves(ty, expected.len()).into_iter().filter_map(|leaf| {
                        let difference = differ(Channel::Number(leaf.scalar), leaf.bytes(expected), leaf.bytes(actual));
                        Some(format!("byte {}: {}", leaf.offset, difference.as_ref()?))
                    }))
                }
                _ => Ok(()),
            };
            outcome.map_err(|difference| format!("`{}`[{element}]: {difference}", resource.name))?;
        }
        Ok(())
    }

    /// Whether a run drew or stored anything. If not, agreeing with it proves little.
    pub fn left_a_mark(&self, readback: &Readback) -> bool {
        readback.colors.values().flatten().any(|&byte| byte != 0)
            || readback.depth.chunks(4).any(|depth| depth != 1f32.to_le_bytes())
            || readback.resources.iter().any(|(&(index, at), bytes)| self.contents[index][at].bytes() != bytes)
    }
}

impl Content {
    fn bytes(&self) -> &[u8] {
        match self {
            Self::Buffer(bytes) | Self::Texture(Texture { bytes, .. }) => bytes,
            Self::Sampler { .. } => &[],
        }
    }
}

fn compare_texels(texture: &Texture, written: [bool; 4], expected: &[u8], actual: &[u8]) -> Result<(), String> {
    let (channel, channels, width) = (texture.format.channel, texture.format.channels(), texture.size[0] as usize);
    let pairs = expected.chunks(channel.size()).zip(actual.chunks(channel.size())).enumerate();
    summarize(pairs.filter(|(at, _)| written[at % channels]).filter_map(|(at, (expected, actual))| {
        let (texel, difference) = (at / channels, differ(channel, expected, actual)?);
        Some(format!("({}, {}) channel {}: {difference}", texel % width, texel / width, at % channels))
    }))
}

fn summarize(mut differences: impl Iterator<Item = String>) -> Result<(), String> {
    let Some(first) = differences.next() else { return Ok(()) };
    Err(format!("{} values differ, first at {first}", differences.count() + 1))
}

fn differ(channel: Channel, expected: &[u8], actual: &[u8]) -> Option<String> {
    if expected == actual {
        return None;
    }
    let [expected, actual] =
        [expected, actual].map(|bytes| bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte)));
    let floats = |decode: fn(u64) -> f32| {
        let (expected, actual) = (decode(expected), decode(actual));
        let close = (expected - actual).abs() <= TOLERANCE * expected.abs().clamp(1.0, f32::MAX);
        (!(close || expected.is_nan() && actual.is_nan())).then(|| format!("expected {expected}, got {actual}"))
    };
    match channel {
        Channel::Number(Scalar::F32) => floats(|bits| f32::from_bits(bits as u32)),
        Channel::Number(Scalar::F16) => floats(|bits| half::f16::from_bits(bits as u16).to_f32()),
        Channel::Normalized(_) if expected.abs_diff(actual) == 1 => None,
        _ => Some(format!("expected {expected:#x}, got {actual:#x}")),
    }
}
