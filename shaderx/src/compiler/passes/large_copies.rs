//! Copies a value piece by piece, if it is larger than a target loads at once.
//!
//! ```text
//! before: to = from;
//! after:  for (i = 0; i < 70000; i++) to.words[i] = from.words[i];
//! ```

use super::{Context, Result, dead_code};
use crate::compiler::ir::{Builder, Module, Op, Qualifier, Rewrite, StorageClass, Type, TypeId, ValueId, View};
use crate::layout::Rule;

pub(crate) struct Config {
    pub max_bytes: u32,
    /// The limit between two buffers, whose layouts may differ. The pass `memory` would convert in a variable.
    pub max_converted_bytes: u32,
}

#[derive(Clone, Copy)]
struct Limit {
    rule: Rule,
    max_bytes: u32,
}

pub(crate) fn run(module: &mut Module, context: &Context<'_>, config: &Config) -> Result {
    split(module, Limit { rule: context.capabilities.layout_rule, max_bytes: config.max_bytes }, |_, _| true)
}

pub(crate) fn between_buffers(module: &mut Module, context: &Context<'_>, config: &Config) -> Result {
    use StorageClass::{StorageBuffer, Uniform};
    let limit = Limit { rule: context.capabilities.layout_rule, max_bytes: config.max_converted_bytes };
    split(module, limit, |from, to| matches!((from, to), (Some(StorageBuffer | Uniform), Some(StorageBuffer))))
}

fn split(module: &mut Module, limit: Limit, applies: fn(Option<StorageClass>, Option<StorageClass>) -> bool) -> Result {
    if module.find(|inst| matches!(inst.view(), View::Load { .. }) && limit.is_passed(module, inst.ty)).is_none() {
        return Ok(());
    }
    module.rewrite(|b, inst| {
        if let View::Store { pointer, value } = inst.view()
            && limit.is_passed(b, b.type_of(value))
            && let Some(source) = unchanged_source(b, value)
            && applies(b.class_of(source), b.class_of(pointer))
        {
            copy(b, limit, source, pointer);
            return Ok(Rewrite::Remove);
        }
        Ok(Rewrite::Keep)
    })?;
    // The whole value is no longer needed.
    dead_code::run(module)
}

impl Limit {
    fn is_passed(self, module: &Module, ty: TypeId) -> bool {
        matches!(module.ty(ty), Type::Array { .. } | Type::Struct(_))
            && module.layout(self.rule, ty, Qualifier::Plain).size > self.max_bytes
    }
}

/// Where a value was loaded from, if nothing has been stored since.
fn unchanged_source(b: &Builder<'_>, mut value: ValueId) -> Option<ValueId> {
    for inst in b.function.blocks.last()?.insts.iter().rev().take_while(|inst| !inst.has_effect()) {
        match inst.view() {
            _ if inst.id != Some(value) => {}
            View::Load { pointer } => return Some(pointer),
            _ if inst.op == Op::CopyLogical => [value] = inst.operands(),
            _ => return None,
        }
    }
    None
}

/// Two places of one type are the same or do not overlap, so the order is free.
fn copy(b: &mut Builder<'_>, limit: Limit, from: ValueId, to: ValueId) {
    let ty = b.pointee(from);
    let Some(count) = b.part_count(ty).filter(|_| limit.is_passed(b, ty)) else {
        let value = b.load(from);
        let stored = b.pointee(to);
        let value = if stored == ty { value } else { b.op(Op::CopyLogical, stored, &[value]) };
        return b.store(to, value);
    };
    let copy_part = |b: &mut Builder<'_>, index: ValueId| {
        let (from, to) = (b.chain(from, &[index]), b.chain(to, &[index]));
        copy(b, limit, from, to);
    };
    if matches!(b.ty(ty), Type::Array { .. }) {
        return b.repeat(count, copy_part);
    }
    for member in 0..count {
        let member = b.uint(member);
        copy_part(b, member);
    }
}
