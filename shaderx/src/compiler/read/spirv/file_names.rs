//! The names of the source files in a binary.

use rspirv::spirv::Op;

use crate::compiler::spirv::words::{self, HEADER_WORDS};

/// Gives the files in the debug information the names that `rename` returns, and drops the copies of their text.
pub(crate) fn with_file_names(bytes: &[u8], rename: &dyn Fn(&str) -> Option<String>) -> Vec<u8> {
    let Some(old) = words::from_bytes(bytes) else { return bytes.to_vec() };
    let (header, mut rest) = old.split_at(HEADER_WORDS);
    let mut new = header.to_vec();
    while let Some((opcode, operands)) = words::take_instruction(&mut rest) {
        let op = Op::from_u32(opcode).unwrap_or(Op::Nop);
        match (op, operands) {
            (Op::Source, &[language, version, ..]) => words::push_instruction(&mut new, op, &[&[language, version]]),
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
    words::to_bytes(&new)
}
