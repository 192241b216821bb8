//! Gives each element of an array of resources its own variable, where a target cannot bind the array.
//!
//! ```text
//! before: color = sample(maps[i]);
//! after:  switch (i) { case 0: color = sample(maps_0); default: color = sample(maps_1); }
//! ```

use rustc_hash::FxHashMap;

use super::{Context, Result};
use crate::compiler::ir::{Builder, Global, Inst, Module, Rewrite, ValueId, View};
use crate::compiler::model::{Count, Resource};
use crate::layout::Scalar;

/// A texture and its sampler can be indexed apart, and then the cases multiply.
const MAX_CASES: u32 = 4096;

pub(crate) struct Config {
    /// Whether the target cannot bind this array whole.
    pub must_split: fn(&Resource) -> bool,
}

struct Splitter {
    /// The length of each array that is taken apart.
    lengths: FxHashMap<ValueId, u32>,
    elements: FxHashMap<(ValueId, u32), ValueId>,
}

pub(crate) fn run(module: &mut Module, context: &Context<'_>, config: &Config) -> Result {
    let length = |&variable: &ValueId| {
        let resource = context.resource(module, variable)?;
        let Count::Array(len) = resource.count else { return None };
        if (config.must_split)(resource) { Some((variable, len)) } else { None }
    };
    let mut splitter =
        Splitter { lengths: module.globals.iter().filter_map(length).collect(), elements: FxHashMap::default() };
    if splitter.lengths.is_empty() {
        return Ok(());
    }
    module.rewrite(|b, inst| {
        let mut choices = Vec::new();
        let resource = inst.acceleration_structure().or_else(|| inst.accessed());
        if b.makes_reference(inst) || !resource.is_some_and(|resource| splitter.find(b, resource, &mut choices)) {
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
        Ok(result.map_or(Rewrite::Remove, Rewrite::Replace))
    })?;
    super::dead_code::run(module)?;
    module.globals.retain(|id| !splitter.lengths.contains_key(id));
    Ok(())
}

impl Splitter {
    /// Whether a pointer or handle comes from a split array. Adds the indices that are not constant.
    fn find(&self, b: &Builder<'_>, value: ValueId, choices: &mut Vec<(ValueId, u32)>) -> bool {
        let Some(inst) = b.producer(value).filter(|_| b.is_reference(value)) else { return false };
        let Some((array, index, _)) = self.element_access(inst) else {
            // A sampled image has two, and the indices of both are needed.
            return inst.args.iter().filter(|&&arg| self.find(b, arg, choices)).count() > 0;
        };
        let len = self.lengths[&array];
        if let Some((_, known)) = choices.iter_mut().find(|(known, _)| *known == index) {
            *known = len.min(*known);
        } else if b.bits(index).is_none() {
            choices.push((index, len));
        }
        true
    }

    /// For an access chain into a split array: the array, the element's index, and the indices after that.
    fn element_access<'i>(&self, inst: &'i Inst) -> Option<(ValueId, ValueId, &'i [ValueId])> {
        let View::AccessChain { base, indices: &[index, ref rest @ ..] } = inst.view() else { return None };
        if self.lengths.contains_key(&base) { Some((base, index, rest)) } else { None }
    }

    /// Emits a `switch` for each of `choices`, with a copy of `inst` in each case. Returns its result.
    fn expand(
        &mut self,
        b: &mut Builder<'_>,
        inst: &Inst,
        choices: &[(ValueId, u32)],
        chosen: &mut Vec<(ValueId, u32)>,
    ) -> Option<ValueId> {
        let [(index, len), ref rest @ ..] = *choices else { return self.repeat(b, inst, chosen) };
        let result = inst.id.map(|_| b.variable(inst.ty));
        let selector = b.resize(index, Scalar::U32);
        b.switch(selector, len, |b, element| {
            chosen.push((index, element));
            if let (Some(value), Some(result)) = (self.expand(b, inst, rest, chosen), result) {
                b.store(result, value);
            }
            chosen.pop();
        });
        Some(b.load(result?))
    }

    /// Emits an instruction again, on the chosen elements.
    fn repeat(&mut self, b: &mut Builder<'_>, inst: &Inst, chosen: &[(ValueId, u32)]) -> Option<ValueId> {
        if let Some((array, index, rest)) = self.element_access(inst) {
            let known = chosen.iter().find(|(own, _)| *own == index).map(|&(_, element)| element);
            let element = known.or(b.index(index)).unwrap_or(0).min(self.lengths[&array] - 1);
            let variable = *self.elements.entry((array, element)).or_insert_with(|| {
                let array = b.global(array).clone();
                let global = Global { ty: b.element(array.ty, 0), element: Some(element), ..array };
                b.add_global(None, global)
            });
            return Some(b.chain(variable, rest));
        }
        let mut args = inst.args.clone();
        for arg in &mut args {
            if let Some(producer) = b.producer(*arg).filter(|_| b.is_reference(*arg)).cloned() {
                *arg = self.repeat(b, &producer, chosen)?;
            }
        }
        b.emit_copy(inst, &args)
    }
}
