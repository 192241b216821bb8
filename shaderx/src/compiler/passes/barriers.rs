//! Folds memory barriers into control barriers, the one kind that every target has.
//!
//! ```text
//! before: memoryBarrierBuffer();   barrier();
//! after:  barrier(buffers and workgroup memory);
//! ```

use rspirv::spirv::{MemorySemantics, Scope};

use super::capabilities::Feature;
use super::{Context, Result, spec_operations};
use crate::compiler::ir::{Builder, Coherence, Inst, Module, Op, Rewrite, ValueId, View};
use crate::layout::Scalar;

const WORKGROUP_BARRIER: MemorySemantics = MemorySemantics::WORKGROUP_MEMORY.union(MemorySemantics::ACQUIRE_RELEASE);

pub(crate) fn run(module: &mut Module, context: &Context<'_>) -> Result {
    if module.find(|inst| matches!(inst.op, Op::ControlBarrier | Op::MemoryBarrier)).is_none() {
        return Ok(());
    }
    // The kinds of memory that any memory barrier orders.
    let mut ordered = 0;
    module.visit(|inst| {
        if let View::MemoryBarrier { semantics } = inst.view() {
            ordered |= module.index(semantics).unwrap_or(0);
        }
    });
    let fences = lone_fences(module);
    if let Some(fence) = fences.first() {
        context.require(module, fence.line, Feature::MemoryFence)?;
    }
    module.rewrite(|b, inst| {
        match inst.view() {
            // The pass `coherence` marks those that order more than a workgroup's own accesses.
            View::MemoryBarrier { .. } if inst.coherence == Coherence::None && !fences.contains(inst) => {
                return Ok(Rewrite::Remove);
            }
            View::ControlBarrier { scope, semantics } => {
                if b.index(scope) == Some(Scope::Subgroup as u32) {
                    context.require(b, inst.line, Feature::SubgroupBarrier)?;
                }
                let kinds = MemorySemantics::UNIFORM_MEMORY | MemorySemantics::IMAGE_MEMORY;
                let joined = (b.index(semantics).unwrap_or(0) | ordered) & kinds.bits() | WORKGROUP_BARRIER.bits();
                let [_scope, _memory_scope, semantics] = inst.operands_mut();
                *semantics = b.uint(joined);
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

pub(super) fn wait_for_workgroup(b: &mut Builder<'_>) {
    let (scope, semantics) = (b.uint(Scope::Workgroup as u32), b.uint(WORKGROUP_BARRIER.bits()));
    b.statement(Op::ControlBarrier, &[scope, scope, semantics]);
}

/// How many a workgroup of this size has.
pub(super) fn invocations(b: &mut Builder<'_>, size: [ValueId; 3]) -> ValueId {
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
