//! A binary as words: its instructions and its strings.

use std::borrow::Cow;
use std::ffi::CStr;

use rspirv::spirv::{MAGIC_NUMBER, Op};

/// The magic number, the version, the generator, the bound of ids and a reserved word.
pub(crate) const HEADER_WORDS: usize = 5;

/// Whether the bytes start as SPIR-V does, in either byte order.
pub(crate) fn is_spirv(bytes: &[u8]) -> bool {
    bytes.starts_with(&MAGIC_NUMBER.to_le_bytes()) || bytes.starts_with(&MAGIC_NUMBER.to_be_bytes())
}

/// The words of a binary in either byte order. `None` if it is cut short in its header or in a word.
pub(crate) fn from_bytes(bytes: &[u8]) -> Option<Vec<u32>> {
    if bytes.len() < 4 * HEADER_WORDS || !bytes.len().is_multiple_of(4) {
        return None;
    }
    let mut words = vec![0_u32; bytes.len() / 4];
    bytemuck::cast_slice_mut(&mut words).copy_from_slice(bytes);
    if words[0] != MAGIC_NUMBER {
        for word in &mut words {
            *word = word.swap_bytes();
        }
    }
    Some(words)
}

/// The words as little-endian bytes.
pub(crate) fn to_bytes(words: &[u32]) -> Vec<u8> {
    if cfg!(target_endian = "little") {
        return bytemuck::cast_slice(words).to_vec();
    }
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// Takes the first instruction off `words`, and returns its opcode and operands. `None` at the
/// end, and at an instruction with a wrong length, which stays.
pub(crate) fn take_instruction<'w>(words: &mut &'w [u32]) -> Option<(u32, &'w [u32])> {
    let [first, ref rest @ ..] = **words else { return None };
    let (operands, after) = rest.split_at_checked((first as usize >> 16).checked_sub(1)?)?;
    *words = after;
    Some((first & 0xffff, operands))
}

/// Appends an instruction whose operands are these parts, joined.
pub(crate) fn push_instruction(words: &mut Vec<u32>, op: Op, parts: &[&[u32]]) {
    let len = 1 + parts.iter().map(|part| part.len() as u32).sum::<u32>();
    words.push(len << 16 | op as u32);
    for part in parts {
        words.extend_from_slice(part);
    }
}

/// The text that starts at `words`, up to its terminating zero.
pub(crate) fn string(words: &[u32]) -> Cow<'_, str> {
    fn up_to_zero(bytes: &[u8]) -> Cow<'_, str> {
        String::from_utf8_lossy(CStr::from_bytes_until_nul(bytes).map_or(bytes, CStr::to_bytes))
    }
    if cfg!(target_endian = "little") {
        return up_to_zero(bytemuck::cast_slice(words));
    }
    up_to_zero(&to_bytes(words)).into_owned().into()
}

/// A text as operands, with its terminating zero.
pub(crate) fn of_string(text: &str) -> Vec<u32> {
    let mut bytes = text.as_bytes().to_vec();
    bytes.resize((bytes.len() + 1).next_multiple_of(4), 0);
    bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
}
