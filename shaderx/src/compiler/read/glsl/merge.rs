//! Joins the entry points of one HLSL file, which shaderc compiles one at a time, into one module.

use std::collections::{BTreeMap, BTreeSet};

use rspirv::binary::Assemble;
use rspirv::dr::{self, Instruction, Operand};
use rspirv::spirv::{Op, StorageClass, Word};

use crate::compiler::Diagnostic;
use crate::compiler::read::Binary;

/// One module with the entry points of both. The types, constants and resources that they have in
/// common appear once.
pub(super) fn merge(first: &Binary, second: &Binary) -> Result<Binary, Diagnostic> {
    let (mut module, mut other) = (load(first)?, load(second)?);
    let bound_of = |module: &dr::Module| module.header.as_ref().map_or(0, |header| header.bound);
    let (offset, added) = (bound_of(&module), bound_of(&other));
    other.all_inst_iter_mut().for_each(|instruction| renumber(instruction, &|id| id + offset));
    module.header.iter_mut().for_each(|header| header.bound += added);

    other.capabilities.retain(|capability| !module.capabilities.contains(capability));
    other.extensions.retain(|extension| !module.extensions.contains(extension));
    other.debug_string_source.retain(|instruction| instruction.class.opcode == Op::String);
    module.capabilities.append(&mut other.capabilities);
    module.extensions.append(&mut other.extensions);
    module.ext_inst_imports.append(&mut other.ext_inst_imports);
    module.entry_points.append(&mut other.entry_points);
    module.execution_modes.append(&mut other.execution_modes);
    module.debug_string_source.append(&mut other.debug_string_source);
    module.debug_names.append(&mut other.debug_names);
    module.annotations.append(&mut other.annotations);
    module.types_global_values.append(&mut other.types_global_values);
    module.functions.append(&mut other.functions);

    remove_repeats(&mut module, offset);
    Ok(Binary::new(module.assemble().into_iter().flat_map(u32::to_le_bytes).collect()))
}

fn load(binary: &Binary) -> Result<dr::Module, Diagnostic> {
    let mut module = dr::load_bytes(&binary.spirv).map_err(|error| {
        Diagnostic::new(format!("cannot join the file's entry points: {error}")).help("put each in a file of its own")
    })?;
    // The loader moves the line of each function in among the types.
    module.types_global_values.retain(|instruction| !matches!(instruction.class.opcode, Op::Line | Op::NoLine));
    Ok(module)
}

fn renumber(instruction: &mut Instruction, new_id: &dyn Fn(Word) -> Word) {
    let operands = instruction.operands.iter_mut().filter_map(Operand::id_ref_any_mut);
    for id in operands.chain(&mut instruction.result_type).chain(&mut instruction.result_id) {
        *id = new_id(*id);
    }
}

/// Replaces each definition from `first_new_id` on by an older one with the same operands, names
/// and decorations.
fn remove_repeats(module: &mut dr::Module, first_new_id: Word) {
    let mut remarks: BTreeMap<Word, BTreeSet<Vec<Word>>> = BTreeMap::new();
    for remark in module.debug_names.iter().chain(&module.annotations) {
        let mut words = remark.assemble();
        remarks.entry(words.remove(1)).or_default().insert(words);
    }
    let mut originals = BTreeMap::new();
    let mut replacements = BTreeMap::new();
    for definition in module.ext_inst_imports.iter().chain(&module.types_global_values).filter(|d| is_shareable(d)) {
        let Some(id) = definition.result_id else { continue };
        let mut shape = Instruction { result_id: None, ..definition.clone() };
        renumber(&mut shape, &|id| replacements.get(&id).copied().unwrap_or(id));
        let original = *originals.entry((shape.assemble(), remarks.get(&id))).or_insert(id);
        if original < first_new_id && id >= first_new_id {
            replacements.insert(id, original);
        }
    }
    let stays = |id: Option<Word>| id.is_none_or(|id| !replacements.contains_key(&id));
    for definitions in [&mut module.ext_inst_imports, &mut module.types_global_values] {
        definitions.retain(|definition| stays(definition.result_id));
    }
    for remarks in [&mut module.debug_names, &mut module.annotations] {
        remarks.retain(|remark| stays(remark.operands.first().and_then(Operand::id_ref_any)));
    }
    for instruction in module.all_inst_iter_mut() {
        renumber(instruction, &|id| replacements.get(&id).copied().unwrap_or(id));
    }
}

/// Each entry point keeps its own inputs, outputs and memory.
fn is_shareable(definition: &Instruction) -> bool {
    use StorageClass::{Input, Output, Private, Workgroup};
    let is_own =
        matches!(definition.operands.first(), Some(Operand::StorageClass(Input | Output | Private | Workgroup)));
    !(definition.class.opcode == Op::Variable && is_own)
}
