//! Folds memory barriers into control barriers, the only kind that both targets have.

use rspirv::spirv::{MemorySemantics, Scope};

use super::{Context, Result, spec_operations};
use crate::compiler::ir::{Builder, BuiltIn, EntryPoint, Id, Inst, Length, Module, Op, Rewrite, StorageClass, Type};
use crate::compiler::reflect::Usage;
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
    // WGSL zeroes all workgroup memory anyway.
    let mut kernels = if zeroed.is_empty() || context.is_wgsl() { Vec::new() } else { uses_by_kernel(module, &zeroed) };
    module.rewrite(|b, inst| {
        if let Some(position) = kernels.iter().position(|kernel| kernel.0 == b.function.id) {
            let (_, variables, size) = kernels.swap_remove(position);
            zero_workgroup_memory(b, &variables, size);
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

/// Each kernel's function, with those of `variables` that it uses and its workgroup size.
fn uses_by_kernel(module: &Module, variables: &[Id]) -> Vec<(Id, Vec<Id>, [Id; 3])> {
    let producers = module.producers();
    let uses = |entry: &EntryPoint| {
        let usage = Usage::of(module, &producers, entry);
        let used: Vec<Id> = variables.iter().copied().filter(|id| usage.0.contains_key(id)).collect();
        (!used.is_empty()).then_some((entry.function, used, entry.workgroup_size?))
    };
    module.entry_points.iter().filter_map(uses).collect()
}

/// The invocations share an array's elements out among themselves.
fn zero_workgroup_memory(b: &mut Builder<'_>, variables: &[Id], size: [Id; 3]) {
    let index = b.read_built_in(BuiltIn::LocalInvocationIndex, 1);
    let invocations = invocations(b, size);
    let clear = |b: &mut Builder<'_>, pointer: Id| {
        let ty = b.pointee(pointer);
        let zero = b.zero(ty);
        b.store(pointer, zero);
    };
    let mut others = Vec::new();
    for &variable in variables {
        let len = match b.ty(b.pointee(variable)) {
            Type::Array { len: Length::Fixed(len), .. } => b.uint(len),
            Type::Array { len: Length::Constant(len), .. } => spec_operations::value_of(b, len),
            _ => {
                others.push(variable);
                continue;
            }
        };
        let len = b.resize(len, Scalar::U32);
        b.step_through([index, len, invocations], |b, element| {
            let pointer = b.chain(variable, &[element]);
            clear(b, pointer);
        });
    }
    if !others.is_empty() {
        let is_first = b.compare_with(Op::IEqual, index, 0);
        b.when(is_first, |b| others.iter().for_each(|&variable| clear(b, variable)));
    }
    wait_for_workgroup(b);
}

pub(super) fn wait_for_workgroup(b: &mut Builder<'_>) {
    let (scope, semantics) = (b.uint(Scope::Workgroup as u32), b.uint(WORKGROUP_BARRIER.bits()));
    b.statement(Op::ControlBarrier, &[scope, scope, semantics]);
}

/// How many a workgroup of this size has.
pub(super) fn invocations(b: &mut Builder<'_>, size: [Id; 3]) -> Id {
    let fixed = size.iter().filter_map(|&len| b.index(len)).fold(1, u32::saturating_mul);
    let mut product = b.uint(fixed);
    for len in size {
        if b.is_specializable(len) {
            let len = spec_operations::value_of(b, len);
            let len = b.resize(len, Scalar::U32);
            product = if b.index(product) == Some(1) { len } else { b.binary(Op::IMul, product, len) };
        }
    }
    product
}
