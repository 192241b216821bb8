//! Which operands an opcode takes.

use std::sync::OnceLock;

use rspirv::grammar::{INSTRUCTION_TABLE, Instruction, LogicalOperand};
use rspirv::spirv::Op;

/// The grammar of an opcode. rspirv's own look-up is a linear search.
pub(crate) fn grammar(op: Op) -> &'static [LogicalOperand] {
    static TABLE: OnceLock<Vec<Option<&'static Instruction<'static>>>> = OnceLock::new();
    let table = TABLE.get_or_init(|| {
        let mut table = Vec::new();
        for instruction in INSTRUCTION_TABLE.iter() {
            let opcode = instruction.opcode as usize;
            table.resize(table.len().max(opcode + 1), None);
            table[opcode] = Some(instruction);
        }
        table
    });
    table.get(op as usize).copied().flatten().map_or(&[], |instruction| instruction.operands)
}
