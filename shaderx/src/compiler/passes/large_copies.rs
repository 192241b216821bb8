//! Copies a value piece by piece, if it is larger than a target loads at once.
//!
//! ```text
//! before: to = from;
//! after:  for (i = 0; i < 70000; i++) to.words[i] = from.words[i];
//! ```

use super::{Context, Result};
use crate::compiler::ir::{Builder, Module, Qualifier, Rewrite, Type, TypeId, ValueId, View};
use crate::layout::Rule;

pub(crate) struct Config {
    pub max_bytes: u32,
}

#[derive(Clone, Copy)]
struct Limit {
    rule: Rule,
    max_bytes: u32,
}

pub(crate) fn run(module: &mut Module, context: &Context<'_>, config: &Config) -> Result {
    let limit = Limit { rule: context.capabilities.layout_rule, max_bytes: config.max_bytes };
    if module.find(|inst| matches!(inst.view(), View::Load { .. }) && limit.is_passed(module, inst.ty)).is_none() {
        return Ok(());
    }
    module.rewrite(|b, inst| {
        if let View::Store { pointer, value } = inst.view()
            && limit.is_passed(b, b.type_of(value))
            && let Some(source) = unchanged_source(b, value)
        {
            copy(b, limit, source, pointer);
            return Ok(Rewrite::Remove);
        }
        Ok(Rewrite::Keep)
    })
}

impl Limit {
    fn is_passed(self, module: &Module, ty: TypeId) -> bool {
        matches!(module.ty(ty), Type::Array { .. } | Type::Struct(_))
            && module.layout(self.rule, ty, Qualifier::Plain).size > self.max_bytes
    }
}

/// Where a value was loaded from, if nothing has been stored since.
fn unchanged_source(b: &Builder<'_>, value: ValueId) -> Option<ValueId> {
    let recent = b.function.blocks.last()?.insts.iter().rev();
    match recent.take_while(|inst| !inst.has_effect()).find(|inst| inst.id == Some(value))?.view() {
        View::Load { pointer } => Some(pointer),
        _ => None,
    }
}

/// Two places of one type are the same or do not overlap, so the order is free.
fn copy(b: &mut Builder<'_>, limit: Limit, from: ValueId, to: ValueId) {
    let ty = b.pointee(from);
    let Some(count) = b.part_count(ty).filter(|_| limit.is_passed(b, ty)) else {
        let value = b.load(from);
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
