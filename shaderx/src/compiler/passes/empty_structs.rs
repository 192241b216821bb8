//! Removes structs that hold nothing, which WGSL forbids and Metal gives a byte. No offset changes.

use super::Result;
use crate::compiler::ir::{Builder, Id, Inst, Module, Op, Rewrite, Type};

pub(super) fn run(module: &mut Module) -> Result {
    if !module.type_ids().into_iter().any(|ty| module.is_empty(ty)) {
        return Ok(());
    }
    module.rewrite(|b, inst| Ok(rewrite(b, inst)))?;
    let mut functions = std::mem::take(&mut module.functions);
    for function in &mut functions {
        function.params.retain(|&id| !is_empty(module, id));
        function.variables.retain(|&id| !is_empty(module, id));
    }
    module.functions = functions;
    let kept = |module: &Module, ids: &[Id]| ids.iter().copied().filter(|&id| !is_empty(module, id)).collect();
    module.globals = kept(module, &module.globals);
    for index in 0..module.entry_points.len() {
        module.entry_points[index].interface = kept(module, &module.entry_points[index].interface);
    }
    let void = module.intern(Type::Void);
    module.retype(|module, ty| {
        let is_gone = module.is_empty(ty) || module.innermost(ty) == void;
        if is_gone { void } else { ty }
    });
    Ok(())
}

/// Whether a value is empty, or points to something that is.
fn is_empty(module: &Module, value: Id) -> bool {
    module.is_empty(module.type_of(value)) || module.is_empty(module.pointee(value))
}

/// The index of a part once the empty members before it are gone.
fn renumber(module: &Module, ty: Id, index: u32) -> u32 {
    index - module.members(ty).iter().take(index as usize).filter(|member| module.is_empty(member.ty)).count() as u32
}

fn rewrite(b: &mut Builder<'_>, inst: &mut Inst) -> Rewrite {
    match inst.op {
        Op::FunctionCall => inst.args.retain(|&arg| !is_empty(b, arg)),
        _ if is_empty(b, inst.id) => return Rewrite::Remove,
        Op::Store if is_empty(b, inst.args[1]) => return Rewrite::Remove,
        Op::ReturnValue if is_empty(b, inst.args[0]) => (inst.op, inst.args) = (Op::Return, Vec::new()),
        Op::CompositeConstruct => inst.args.retain(|&arg| !is_empty(b, arg)),
        Op::CompositeInsert if is_empty(b, inst.args[0]) => return Rewrite::Replace(inst.args[1]),
        Op::CompositeInsert | Op::CompositeExtract | Op::ArrayLength => {
            let whole = inst.args[inst.args.len() - 1];
            let mut ty = if inst.op == Op::ArrayLength { b.pointee(whole) } else { b.type_of(whole) };
            for index in &mut inst.literals {
                (ty, *index) = (b.element(ty, *index), renumber(b, ty, *index));
            }
        }
        Op::AccessChain => {
            let mut ty = b.pointee(inst.args[0]);
            for index in &mut inst.args[1..] {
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
