//! SPIR-V as it comes from an outside compiler.

use std::path::Path;

use rspirv::spirv::Op;

use crate::compiler::{Diagnostic, Module};

const HEADER_BYTES: usize = 20;

/// What an outside compiler made of one file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Binary {
    /// The SPIR-V, little-endian.
    pub spirv: Vec<u8>,
    /// The descriptor sets that the source asks to have as Metal argument buffers.
    pub argument_buffers: Vec<u32>,
}

impl Binary {
    pub(super) fn new(spirv: Vec<u8>) -> Self {
        Self { spirv, argument_buffers: Vec::new() }
    }

    pub(super) fn to_module(&self, path: &Path) -> Result<Module, Diagnostic> {
        Ok(Module::from_spirv(&self.spirv, path)?.with_argument_buffers(&self.argument_buffers))
    }

    /// Gives the files in the debug information the names that `rename` returns, and drops the
    /// copies of their text.
    #[must_use]
    pub fn with_file_names(self, rename: &dyn Fn(&str) -> Option<String>) -> Self {
        let (header, mut rest) = self.spirv.split_at(HEADER_BYTES.min(self.spirv.len()));
        let mut spirv = header.to_vec();
        while let Some((opcode, operands, after)) = split_instruction(rest) {
            match Op::from_u32(opcode.into()) {
                // The debug information has ended.
                Some(Op::Decorate | Op::TypeVoid) => break,
                Some(Op::Source) => push_instruction(&mut spirv, opcode, &operands[..operands.len().min(8)]),
                Some(Op::SourceContinued | Op::ModuleProcessed) => {}
                Some(Op::String) => {
                    push_instruction(&mut spirv, opcode, renamed(operands, rename).as_deref().unwrap_or(operands));
                }
                _ => push_instruction(&mut spirv, opcode, operands),
            }
            rest = after;
        }
        spirv.extend_from_slice(rest);
        Self { spirv, ..self }
    }
}

fn split_instruction(bytes: &[u8]) -> Option<(u16, &[u8], &[u8])> {
    let (&[opcode_low, opcode_high, count_low, count_high], rest) = bytes.split_first_chunk()?;
    let operand_words = u16::from_le_bytes([count_low, count_high]).checked_sub(1)?;
    let (operands, after) = rest.split_at_checked(usize::from(operand_words) * 4)?;
    Some((u16::from_le_bytes([opcode_low, opcode_high]), operands, after))
}

fn push_instruction(spirv: &mut Vec<u8>, opcode: u16, operands: &[u8]) {
    spirv.extend_from_slice(&opcode.to_le_bytes());
    spirv.extend_from_slice(&((operands.len() / 4 + 1) as u16).to_le_bytes());
    spirv.extend_from_slice(operands);
}

/// The operands of an `OpString` with a new name.
fn renamed(operands: &[u8], rename: &dyn Fn(&str) -> Option<String>) -> Option<Vec<u8>> {
    let (id, text) = operands.split_at_checked(4)?;
    let name = rename(str::from_utf8(text).ok()?.trim_end_matches('\0'))?;
    let mut operands = [id, name.as_bytes()].concat();
    operands.resize((operands.len() + 1).next_multiple_of(4), 0);
    (operands.len() < usize::from(u16::MAX)).then_some(operands)
}
