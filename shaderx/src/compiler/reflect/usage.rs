//! What an entry point does with each global.

use std::collections::BTreeMap;

use crate::compiler::ir::{EntryPoint, ImageOp, Inst, Line, Module, Op, Producers, ValueId};

/// The globals that an entry point reaches. Calls must be specialised, and dead code gone.
#[derive(Debug, Default)]
pub(crate) struct Usage(pub BTreeMap<ValueId, Use>);

#[derive(Debug, Default)]
pub(crate) struct Use {
    /// The first line that reads or writes it.
    pub line: Line,
    pub read: bool,
    pub written: bool,
    /// A texture or sampler takes part in a depth comparison.
    pub compared: bool,
    /// The textures that a sampler samples without a comparison.
    pub samples: Vec<ValueId>,
    /// The length of a buffer's runtime-sized array is needed.
    pub measured: bool,
    /// For an input or output, the constant start of the indices of each access.
    paths: Vec<Vec<u32>>,
}

impl Usage {
    pub fn of(module: &Module, producers: &Producers<'_>, entry: &EntryPoint) -> Self {
        let mut usage = Self::default();
        for function in module.reachable(entry.function) {
            function.visit(|inst| usage.note(module, producers, inst));
        }
        usage
    }

    /// Whether the part of an input or output at `path` is read or written.
    pub fn touches(&self, variable: ValueId, path: &[u32]) -> bool {
        let overlaps = |access: &Vec<u32>| access.iter().zip(path).all(|(a, b)| a == b);
        self.0.get(&variable).is_some_and(|used| used.paths.iter().any(overlaps))
    }

    fn entry(&mut self, variable: ValueId, line: Line) -> &mut Use {
        self.0.entry(variable).or_insert_with(|| Use { line, ..Use::default() })
    }

    fn note(&mut self, module: &Module, producers: &Producers<'_>, inst: &Inst) {
        if matches!(inst.op, Op::RayQueryInitializeKHR) {
            self.entry(producers.root(inst.args[1]), inst.line).read = true;
        }
        let is_query = (Op::ImageQuerySizeLod as u32..=Op::ImageQuerySamples as u32).contains(&(inst.op as u32));
        let is_access = matches!(inst.op, Op::Load | Op::Store | Op::ArrayLength)
            || inst.is_atomic()
            || ImageOp::applies_to(inst.op);
        if !(is_access || is_query) || matches!(inst.op, Op::Load) && module.is_handle(inst.ty) {
            return;
        }
        let variable = producers.root(inst.args[0]);
        let Some(global) = module.as_global(variable) else { return };
        let compared = ImageOp::decode(inst).is_some_and(|op| op.reference.is_some());
        let used = self.entry(variable, inst.line);
        used.written |= inst.writes();
        used.read |= is_access && !matches!(inst.op, Op::Store | Op::ImageWrite | Op::ArrayLength);
        used.measured |= matches!(inst.op, Op::ArrayLength);
        used.compared |= compared;
        if global.is_io() {
            let path = producers.path(inst.args[0]).1.iter().map_while(|&index| module.index(index)).collect();
            if !used.paths.contains(&path) {
                used.paths.push(path);
            }
        }
        if let Some(pair) = producers.get(inst.args[0]).filter(|pair| matches!(pair.op, Op::SampledImage)) {
            let sampler = self.entry(producers.root(pair.args[1]), inst.line);
            sampler.compared |= compared;
            if !compared && !sampler.samples.contains(&variable) {
                sampler.samples.push(variable);
            }
        }
    }
}
