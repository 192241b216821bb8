//! Removes structs that hold nothing, which the targets forbid or give a byte. No offset changes.
//!
//! ```text
//! before: struct Material { Empty policy; vec4 tint; }
//! after:  struct Material { vec4 tint; }
//! ```

use super::Result;
use crate::compiler::ir::{Builder, Inst, Module, Op, Rewrite, Type, TypeId, ValueId, View};
use crate::compiler::lists::CollectVec;

pub(super) fn run(module: &mut Module) -> Result {
    if !module.type_ids().iter().any(|&ty| module.is_empty(ty)) {
        return Ok(());
    }
    module.rewrite(|b, inst| Ok(rewrite(b, inst)))?;
    let mut functions = std::mem::take(&mut module.functions);
    for function in &mut functions {
        function.params.retain(|&id| !is_empty(module, id));
        function.variables.retain(|&id| !is_empty(module, id));
    }
    module.functions = functions;
    let kept = |module: &Module, ids: &[ValueId]| ids.iter().copied().filter(|&id| !is_empty(module, id)).collect_vec();
    module.globals = kept(module, &module.globals);
    for index in 0..module.entry_points.len() {
        module.entry_points[index].interface = kept(module, &module.entry_points[index].interface);
    }
    module.retype(|module, ty| {
        let is_gone = module.is_empty(ty) || module.innermost(ty) == TypeId::VOID;
        if is_gone { TypeId::VOID } else { ty }
    });
    Ok(())
}

/// Whether a value is empty, or points to something that is.
fn is_empty(module: &Module, value: ValueId) -> bool {
    module.is_empty(module.pointee_of(value).unwrap_or(module.type_of(value)))
}

/// The index of a part once the empty members before it are gone.
fn renumber(module: &Module, ty: TypeId, index: u32) -> u32 {
    index - module.members(ty).iter().take(index as usize).filter(|member| module.is_empty(member.ty)).count() as u32
}

fn rewrite(b: &mut Builder<'_>, inst: &mut Inst) -> Rewrite {
    match inst.view() {
        View::Call { .. } => inst.args.edit(|args| args.retain(|&arg| !is_empty(b, arg))),
        _ if inst.id.is_some_and(|result| is_empty(b, result)) => return Rewrite::Remove,
        View::Store { value, .. } if is_empty(b, value) => return Rewrite::Remove,
        View::Return { value: Some(value) } if is_empty(b, value) => {
            *inst = Inst::statement(Op::Return, &[], inst.line)
        }
        View::Construct { .. } => inst.args.edit(|args| args.retain(|&arg| !is_empty(b, arg))),
        View::Insert { part, composite, .. } if is_empty(b, part) => return Rewrite::Replace(composite),
        View::Insert { composite, .. } | View::Extract { composite, .. } => {
            renumber_path(b, b.type_of(composite), &mut inst.literals);
        }
        View::ArrayLength { block, .. } => renumber_path(b, b.pointee(block), &mut inst.literals),
        View::AccessChain { base, .. } => {
            let mut ty = b.pointee(base);
            for index in inst.indices_mut() {
                let part = b.indexed(ty, *index);
                if let (Type::Struct(_), Some(member)) = (b.ty(ty), b.index(*index)) {
                    let member = renumber(b, ty, member);
                    *index = b.uint(member);
                }
                ty = part;
            }
        }
        _ => {}
    }
    Rewrite::Keep
}

fn renumber_path(module: &Module, mut ty: TypeId, path: &mut [u32]) {
    for index in path {
        (ty, *index) = (module.element(ty, *index), renumber(module, ty, *index));
    }
}
