//! What an entry point does with each global.

use std::collections::BTreeMap;

use crate::compiler::ir::{EntryPoint, ImageOp, Inst, Line, List, Module, Op, Producers, ValueId, View};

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
    paths: Vec<List<u32>>,
}

impl Usage {
    pub fn of(module: &Module, producers: &Producers<'_>, entry: &EntryPoint) -> Self {
        let mut usage = Self::default();
        for function in module.reachable(entry.function) {
            function.visit(|inst| usage.note(module, producers, inst));
        }
        usage
    }

    /// Each global that is used, in the order of their ids.
    pub fn variables(&self) -> impl Iterator<Item = ValueId> {
        self.0.keys().copied()
    }

    pub fn get(&self, variable: ValueId) -> Option<&Use> {
        self.0.get(&variable)
    }

    fn entry(&mut self, variable: ValueId, line: Line) -> &mut Use {
        self.0.entry(variable).or_insert_with(|| Use { line, ..Use::default() })
    }

    fn note(&mut self, module: &Module, producers: &Producers<'_>, inst: &Inst) {
        let structure = inst.acceleration_structure().map(|structure| producers.root(structure));
        if let Some(variable) = structure.filter(|&root| module.as_global(root).is_some()) {
            self.entry(variable, inst.line).read = true;
        }
        let Some(accessed) = inst.pointer().or_else(|| inst.image()) else { return };
        // Loading a texture or a sampler only names it.
        if matches!(inst.op, Op::Load) && module.is_handle(inst.ty) {
            return;
        }
        let variable = producers.root(accessed);
        let Some(global) = module.as_global(variable) else { return };
        let compared = ImageOp::decode(inst).is_some_and(|op| op.reference.is_some());
        let used = self.entry(variable, inst.line);
        used.written |= inst.writes();
        used.read |= !inst.is_image_query() && !matches!(inst.op, Op::Store | Op::ImageWrite | Op::ArrayLength);
        used.measured |= matches!(inst.op, Op::ArrayLength);
        used.compared |= compared;
        if global.is_io() {
            let (_, indices) = producers.path(accessed);
            let path =
                indices.iter().skip(global.io.is_arrayed.into()).map_while(|&index| module.index(index)).collect();
            if !used.paths.contains(&path) {
                used.paths.push(path);
            }
        }
        if let Some(View::SampledImage { sampler, .. }) = producers.get(accessed).map(Inst::view) {
            let sampler = self.entry(producers.root(sampler), inst.line);
            sampler.compared |= compared;
            if !compared && !sampler.samples.contains(&variable) {
                sampler.samples.push(variable);
            }
        }
    }
}

impl Use {
    /// Whether the part of an input or output at `path` is read or written.
    pub fn touches(&self, path: &[u32]) -> bool {
        self.paths.iter().any(|access| access.iter().zip(path).all(|(a, b)| a == b))
    }
}
