//! Folds memory barriers into control barriers, the only kind that both targets have.

use rspirv::spirv::{MemorySemantics, Scope};

use super::{Context, Result};
use crate::compiler::spirv::{Builder, BuiltIn, Id, Inst, Module, Op, Rewrite, StorageClass};
use crate::layout::Scalar;

const WORKGROUP_BARRIER: MemorySemantics = MemorySemantics::WORKGROUP_MEMORY.union(MemorySemantics::ACQUIRE_RELEASE);

pub(super) fn run(module: &mut Module, context: &Context<'_>) -> Result {
    let is_zeroed =
        |&id: &Id| module.global(id).class == StorageClass::Workgroup && module.global(id).initializer.is_some();
    let zeroed: Vec<Id> = module.globals.iter().copied().filter(is_zeroed).collect();
    let (mut any_barrier, mut ordered) = (false, 0);
    module.visit(|inst| {
        any_barrier |= matches!(inst.op, Op::ControlBarrier | Op::MemoryBarrier);
        if matches!(inst.op, Op::MemoryBarrier) {
            ordered |= module.index(inst.args[1]).unwrap_or(0);
        }
    });
    if !any_barrier && zeroed.is_empty() {
        return Ok(());
    }
    let fences = lone_fences(module);
    if let (Some(fence), true) = (fences.first(), context.is_wgsl()) {
        let feature = "a memory barrier that orders atomics without a `barrier()`";
        return context.refuse(
            module,
            fence.line,
            feature,
            "follow it with `barrier()`, or split the work into two dispatches",
        );
    }
    zeroed.iter().for_each(|&id| module.edit_global(id, |global| global.initializer = None));
    let mut started = Vec::new();
    module.rewrite(|b, inst| {
        let is_kernel =
            b.entry_points.iter().any(|entry| entry.function == b.function.id && entry.workgroup_size.is_some());
        // WGSL zeroes all workgroup memory anyway.
        if is_kernel && !started.contains(&b.function.id) && !zeroed.is_empty() && !context.is_wgsl() {
            started.push(b.function.id);
            zero_workgroup_memory(b, &zeroed);
        }
        match inst.op {
            Op::MemoryBarrier if !fences.contains(inst) => return Ok(Rewrite::Remove),
            Op::ControlBarrier if context.is_wgsl() && b.index(inst.args[0]) == Some(Scope::Subgroup as u32) => {
                return context.refuse(b, inst.line, "a subgroup barrier", "use `barrier()`");
            }
            Op::ControlBarrier => {
                let own = b.index(inst.args[2]).unwrap_or(0);
                let kinds = MemorySemantics::UNIFORM_MEMORY | MemorySemantics::IMAGE_MEMORY;
                inst.args[2] = b.uint((own | ordered) & kinds.bits() | WORKGROUP_BARRIER.bits());
            }
            _ => {}
        }
        Ok(Rewrite::Keep)
    })
}

/// The memory barriers that matter by themselves. Without atomics, only a control barrier lets
/// another invocation rely on an order, and that barrier now orders the same memory.
fn lone_fences(module: &Module) -> Vec<Inst> {
    let mut fences = Vec::new();
    if module.find(Inst::is_atomic).is_none() {
        return fences;
    }
    for block in module.functions.iter().flat_map(|function| &function.blocks) {
        let mut waiting = Vec::new();
        for inst in block.insts.iter().filter(|inst| inst.has_effect()) {
            match inst.op {
                Op::MemoryBarrier => waiting.push(inst.clone()),
                Op::ControlBarrier => waiting.clear(),
                _ => fences.append(&mut waiting),
            }
        }
    }
    fences
}

fn zero_workgroup_memory(b: &mut Builder<'_>, variables: &[Id]) {
    let uint = b.scalar(Scalar::U32);
    let index = b.add_built_in(BuiltIn::LocalInvocationIndex, uint);
    let index = b.load(index);
    let is_first = b.compare_with(Op::IEqual, index, 0);
    b.when(is_first, |b| {
        for &variable in variables {
            let ty = b.pointee(variable);
            let zero = b.zero(ty);
            b.store(variable, zero);
        }
    });
    let (scope, semantics) = (b.uint(Scope::Workgroup as u32), b.uint(WORKGROUP_BARRIER.bits()));
    b.statement(Op::ControlBarrier, &[scope, scope, semantics]);
}
