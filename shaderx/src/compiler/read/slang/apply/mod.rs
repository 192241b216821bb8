//! Reads the compiler's SPIR-V, and makes it agree with what the source declares.

mod arithmetic;
mod buffer_arrays;
mod buffers;
mod control_flow;
mod initial_values;
mod layout;
mod point_size;
mod varyings;

use std::path::Path;

use rustc_hash::FxHashMap;

use super::facts::Declarations;
use super::repairs::RENAMED_ENTRY_POINT;
use crate::compiler::Diagnostic;
use crate::compiler::diagnostic::catch_panic;
use crate::compiler::input::Input;
use crate::compiler::ir::{Builder, Inst, Module, Rewrite, ValueId, View};
use crate::compiler::read::spirv;

pub(crate) fn read(bytes: &[u8], declarations: &Declarations, path: &Path) -> Result<Input, Diagnostic> {
    let repaired = buffer_arrays::repair(bytes);
    let mut input = spirv::read(repaired.as_deref().unwrap_or(bytes), path)?;
    catch_panic(path, || {
        input.facts.implicit_constant_ids.clone_from(&declarations.implicit_constant_ids);
        let module = &mut input.module;
        attribute_support_code(module);
        let initial_values = initial_values::take(module, &declarations.constants, &mut input.facts)?;
        for entry in &mut module.entry_points {
            if let Some(name) = entry.name.strip_prefix(RENAMED_ENTRY_POINT) {
                entry.name = name.into();
            }
        }
        control_flow::apply(module);
        let mut moved = Moved::default();
        buffers::apply(module, declarations, &initial_values, &mut moved)?;
        varyings::apply(module, declarations, &mut moved)?;
        moved.redirect(module)?;
        point_size::apply(module)?;
        if declarations.is_hlsl {
            arithmetic::apply(module)?;
        }
        Ok(input)
    })
}

/// What was inlined from `support.slang` has lines in no file of the user's. It gets the line before it.
fn attribute_support_code(module: &mut Module) {
    for function in &mut module.functions {
        let insts = function.blocks.iter().flat_map(|block| &block.insts);
        let mut last = insts.map(|inst| inst.line).find(|line| line.file != 0).unwrap_or_default();
        for inst in function.blocks.iter_mut().flat_map(|block| &mut block.insts) {
            if inst.line.file != 0 {
                last = inst.line;
            } else if inst.line.is_known() {
                inst.line = last;
            }
        }
    }
}

/// The variables that have got another type or storage class, whose uses must follow.
#[derive(Default)]
struct Moved(FxHashMap<ValueId, Move>);

/// How the indices into a variable change.
#[derive(Clone)]
enum Move {
    Same,
    /// The index at this place goes, with the wrapper or array that it led into.
    Without(usize),
    /// Its members are now those at these indices of another variable.
    Into(ValueId, Vec<u32>),
}

impl Moved {
    fn redirect(&self, module: &mut Module) -> Result<(), Diagnostic> {
        module.follow_pointers(self.0.keys().copied(), |b, inst, old, path| {
            let (mut variable, mut indices) = (path.variable, path.indices.clone());
            match &self.0[&variable] {
                Move::Same => {}
                &Move::Without(place) if place < indices.len() => _ = indices.remove(place),
                Move::Without(_) => return Err(kept_pointer(b, inst)),
                Move::Into(other, members) => {
                    variable = *other;
                    if let Some(first) = indices.first_mut() {
                        let member = members[b.index(*first).unwrap_or(0) as usize];
                        *first = b.uint(member);
                    }
                }
            }
            let new = b.chain(variable, &indices);
            match inst.view() {
                View::Load { .. } => {
                    let value = b.load(new);
                    return Ok(Rewrite::Replace(b.convert(value, b.type_of(inst.result()))));
                }
                View::Store { value, .. } if value != old => {
                    let value = b.convert(value, b.pointee(new));
                    b.store(new, value);
                    return Ok(Rewrite::Remove);
                }
                View::ArrayLength { .. } | View::Atomic { .. } => {}
                _ if old != variable && b.type_of(old) == b.type_of(new) => {}
                _ => return Err(kept_pointer(b, inst)),
            }
            inst.substitute(old, new);
            Ok(Rewrite::Keep)
        })
    }
}

fn kept_pointer(b: &Builder<'_>, inst: &Inst) -> Diagnostic {
    let help = "copy the value into a local variable, and use that";
    b.refuse_everywhere(inst.line, "a buffer or varying that is chosen or passed by reference here", help)
}
