//! Gives each element of an array of resources its own variable, where a target cannot bind the array.
//!
//! An index that is not constant becomes a `switch` around the operation.

use rustc_hash::FxHashMap;

use super::{Context, Result};
use crate::compiler::ir::{Builder, Global, Id, Inst, Module, NONE, Op, Rewrite};
use crate::compiler::model::{Count, MslSlot};
use crate::layout::Scalar;

/// A texture and its sampler can be indexed apart, and then the cases multiply.
const MAX_CASES: u32 = 4096;

struct Splitter {
    /// The length of each array that is taken apart.
    lengths: FxHashMap<Id, u32>,
    elements: FxHashMap<(Id, u32), Id>,
}

pub(super) fn run(module: &mut Module, context: &Context<'_>) -> Result {
    let length = |&variable: &Id| {
        let resource = context.resource(module, variable)?;
        let Count::Array(len) = resource.count else { return None };
        (context.is_wgsl() || matches!(resource.msl, Some(MslSlot::Buffer(_)))).then_some((variable, len))
    };
    let mut splitter =
        Splitter { lengths: module.globals.iter().filter_map(length).collect(), elements: FxHashMap::default() };
    if splitter.lengths.is_empty() {
        return Ok(());
    }
    module.rewrite(|b, inst| {
        let mut choices = Vec::new();
        let resource = inst.args.get(usize::from(matches!(inst.op, Op::RayQueryInitializeKHR)));
        if b.is_reference(inst.id) || !resource.is_some_and(|&resource| splitter.find(b, resource, &mut choices)) {
            return Ok(Rewrite::Keep);
        }
        if choices.iter().fold(1_u32, |cases, &(_, len)| cases.saturating_mul(len)) > MAX_CASES {
            return context.refuse(
                b,
                inst.line,
                "indexing arrays of this many textures and samplers apart",
                "use one index for both",
            );
        }
        let result = splitter.expand(b, inst, &choices, &mut Vec::new());
        Ok(if result == NONE { Rewrite::Remove } else { Rewrite::Replace(result) })
    })?;
    super::dead_code::run(module)?;
    module.globals.retain(|id| !splitter.lengths.contains_key(id));
    Ok(())
}

impl Splitter {
    /// Whether a pointer or handle comes from a split array. Adds the indices that are not constant.
    fn find(&self, b: &Builder<'_>, value: Id, choices: &mut Vec<(Id, u32)>) -> bool {
        let Some(inst) = b.producer(value).filter(|_| b.is_reference(value)) else { return false };
        let Some(&len) = self.lengths.get(&inst.args[0]) else {
            return inst.args.iter().filter(|&&arg| self.find(b, arg, choices)).count() > 0;
        };
        match choices.iter_mut().find(|(index, _)| *index == inst.args[1]) {
            Some((_, known)) => *known = len.min(*known),
            None => choices.extend(b.bits(inst.args[1]).is_none().then_some((inst.args[1], len))),
        }
        true
    }

    fn expand(&mut self, b: &mut Builder<'_>, inst: &Inst, choices: &[(Id, u32)], chosen: &mut Vec<(Id, u32)>) -> Id {
        let [(index, len), ref rest @ ..] = *choices else { return self.repeat(b, inst, chosen) };
        let result = (inst.ty != NONE).then(|| b.variable(inst.ty));
        let selector = b.resize(index, Scalar::U32);
        b.switch(selector, len, |b, element| {
            chosen.push((index, element));
            let value = self.expand(b, inst, rest, chosen);
            result.into_iter().for_each(|result| b.store(result, value));
            chosen.pop();
        });
        result.map_or(NONE, |result| b.load(result))
    }

    /// Emits an instruction again, on the chosen elements.
    fn repeat(&mut self, b: &mut Builder<'_>, inst: &Inst, chosen: &[(Id, u32)]) -> Id {
        if inst.op == Op::AccessChain && self.lengths.contains_key(&inst.args[0]) {
            let known = chosen.iter().find(|(index, _)| *index == inst.args[1]).map(|&(_, element)| element);
            let element = known.or(b.index(inst.args[1])).unwrap_or(0).min(self.lengths[&inst.args[0]] - 1);
            let variable = *self.elements.entry((inst.args[0], element)).or_insert_with(|| {
                let array = b.global(inst.args[0]).clone();
                let global = Global { ty: b.element(array.ty, 0), element: Some(element), ..array };
                b.add_global(None, global)
            });
            return b.chain(variable, &inst.args[2..]);
        }
        let operand = |&arg: &Id| match b.producer(arg).filter(|_| b.is_reference(arg)).cloned() {
            Some(producer) => self.repeat(b, &producer, chosen),
            None => arg,
        };
        let args = inst.args.iter().map(operand).collect();
        b.emit(inst.op, inst.ty, args, inst.literals.clone())
    }
}
