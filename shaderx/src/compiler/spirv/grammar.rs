//! Which operands an opcode takes.

use std::sync::OnceLock;

use rspirv::grammar::{INSTRUCTION_TABLE, Instruction, LogicalOperand};
use rspirv::spirv::{Capability, Op};

/// The grammar of an opcode.
pub(crate) fn grammar(op: Op) -> &'static [LogicalOperand] {
    look_up(op).map_or(&[], |instruction| instruction.operands)
}

/// The capabilities of which an opcode needs one.
pub(crate) fn capabilities_for(op: Op) -> &'static [Capability] {
    look_up(op).map_or(&[], |instruction| instruction.capabilities)
}

/// rspirv's own look-up is a linear search.
fn look_up(op: Op) -> Option<&'static Instruction<'static>> {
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
    table.get(op as usize).copied().flatten()
}
