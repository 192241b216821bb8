//! SPIR-V as it comes from an outside compiler.

use std::path::Path;

use rspirv::spirv::Op;

use super::Declarations;
use crate::compiler::Diagnostic;
use crate::compiler::input::Input;
use crate::compiler::spirv::words::{self, HEADER_WORDS};

/// What an outside compiler made of one file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Binary {
    /// The SPIR-V, little-endian.
    pub spirv: Vec<u8>,
    /// The descriptor sets that the source asks to have as Metal argument buffers.
    pub argument_buffers: Vec<u32>,
    /// What HLSL or Slang source says besides. A `prebuilt` folder of format 1 has none.
    pub declarations: Option<Declarations>,
}

impl Binary {
    pub(crate) fn new(spirv: Vec<u8>) -> Self {
        Self { spirv, argument_buffers: Vec::new(), declarations: None }
    }

    pub(crate) fn read(&self, path: &Path) -> Result<Input, Diagnostic> {
        let mut input = match &self.declarations {
            Some(declarations) => super::slang::read(&self.spirv, declarations, path)?,
            None => super::spirv::read(&self.spirv, path)?,
        };
        input.facts.argument_buffers.clone_from(&self.argument_buffers);
        Ok(input)
    }

    /// Gives the files in the debug information the names that `rename` returns, and drops the
    /// copies of their text.
    #[must_use]
    pub fn with_file_names(self, rename: &dyn Fn(&str) -> Option<String>) -> Self {
        let Some(old) = words::from_bytes(&self.spirv) else { return self };
        let (header, mut rest) = old.split_at(HEADER_WORDS);
        let mut new = header.to_vec();
        while let Some((opcode, operands)) = words::take_instruction(&mut rest) {
            let op = Op::from_u32(opcode).unwrap_or(Op::Nop);
            match (op, operands) {
                (Op::Source, &[language, version, ..]) => {
                    words::push_instruction(&mut new, op, &[&[language, version]])
                }
                (Op::SourceContinued | Op::ModuleProcessed, _) => {}
                (Op::String, &[id, ref name @ ..]) => {
                    let renamed = rename(&words::string(name)).filter(|name| name.len() < usize::from(u16::MAX));
                    let renamed = renamed.map(|name| words::of_string(&name));
                    words::push_instruction(&mut new, op, &[&[id], renamed.as_deref().unwrap_or(name)]);
                }
                _ => words::push_instruction(&mut new, op, &[operands]),
            }
            // The debug information has ended.
            if matches!(op, Op::Decorate | Op::TypeVoid) {
                break;
            }
        }
        new.extend_from_slice(rest);
        Self { spirv: words::to_bytes(&new), ..self }
    }
}
