//! Declares the plain variables, and notes which stand for each part of the old ones.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Context, Result, built_ins};
use crate::compiler::ir::{BuiltIn, EntryPoint, FunctionId, Global, Io, Line, Module, StorageClass, ValueId};
use crate::compiler::lists::{CollectVec, sort_by_key};
use crate::compiler::model::Stage;
use crate::compiler::passes::sample_shading::is_per_sample;
use crate::compiler::reflect::{self, Leaf, Port, Ports, Usage};
use crate::layout::Scalar;

/// A leaf of an input or output as the source declares it.
pub(super) struct Part {
    pub leaf: Leaf,
    /// The plain variables that stand for it, each with the entry point that needs it. An input has
    /// at most one. An output has several if linking gave it several locations.
    pub plain: Vec<(FunctionId, ValueId)>,
}

#[derive(Default)]
pub(super) struct Plan {
    parts: FxHashMap<ValueId, Vec<Part>>,
    /// The plain variables so far. Entry points of one stage share them.
    plain: Vec<(Stage, ValueId)>,
    /// The variables that stay as they are declared.
    kept: FxHashSet<ValueId>,
}

impl Part {
    /// The plain variable, if one serves for all uses.
    pub fn only_plain(&self) -> Option<ValueId> {
        let &(_, first) = self.plain.first()?;
        self.plain.iter().all(|&(_, other)| other == first).then_some(first)
    }
}

impl Plan {
    /// Also gives each entry point its new interface.
    pub fn make(module: &mut Module, context: &Context<'_>) -> Result<Self> {
        let producers = module.producers();
        let usages = module.entry_points.iter().map(|entry| Usage::of(module, &producers, entry)).collect_vec();
        let mut plan = Self { kept: kept_variables(module, context), ..Self::default() };
        for (index, (usage, ports)) in usages.iter().zip(context.ports).enumerate() {
            let entry = module.entry_points[index].clone();
            let planner =
                Planner { module, context, plan: &mut plan, entry: &entry, usage, ports, interface: Vec::new() };
            module.entry_points[index].interface = planner.run()?;
        }
        Ok(plan)
    }

    pub fn keeps_any(&self) -> bool {
        !self.kept.is_empty()
    }

    /// `None` for what is not one of the old variables.
    pub fn parts(&self, variable: ValueId) -> Option<&[Part]> {
        self.parts.get(&variable).map(Vec::as_slice)
    }

    /// The part that the constant start of `indices` reaches.
    pub fn part_at(&self, module: &Module, variable: ValueId, indices: &[ValueId]) -> Option<&Part> {
        self.parts(variable)?.iter().find(|Part { leaf, .. }| {
            leaf.path.len() <= indices.len()
                && leaf.path.iter().zip(indices).all(|(&step, &index)| module.index(index) == Some(step))
        })
    }
}

/// Vulkan matches a block only with a block, and an array only with an array, so both sides must stay.
fn kept_variables(module: &Module, context: &Context<'_>) -> FxHashSet<ValueId> {
    let is_chain = context.interface.has_stage_chain();
    let mut kept = FxHashSet::default();
    for entry in &module.entry_points {
        kept.extend(entry.interface.iter().copied().filter(|&variable| {
            let Global { class, io, .. } = module.global(variable);
            match (entry.stage, class) {
                (Stage::Vertex, StorageClass::Output) => is_chain,
                (Stage::Fragment, StorageClass::Input) if io.built_in.is_none() && io.vertex.is_none() => {
                    is_chain || module.any_io(variable, |io| io.is_per_primitive)
                }
                (stage, _) => !stage.is_portable(),
            }
        }));
    }
    kept
}

/// Plans one entry point.
struct Planner<'a> {
    module: &'a mut Module,
    context: &'a Context<'a>,
    plan: &'a mut Plan,
    entry: &'a EntryPoint,
    usage: &'a Usage,
    ports: &'a Ports,
    interface: Vec<ValueId>,
}

impl Planner<'_> {
    fn run(mut self) -> Result<Vec<ValueId>> {
        let mut variables = self.entry.interface.clone();
        // Earlier passes add built-ins without listing them.
        for variable in self.usage.variables() {
            if self.module.global(variable).is_io() && !variables.contains(&variable) {
                variables.push(variable);
            }
        }
        for variable in variables {
            if self.module.global(variable).resource.is_some() {
                self.interface.push(variable);
            } else if self.plan.kept.contains(&variable) || !self.entry.stage.is_portable() {
                // An input that nothing reads would still need an output to match it.
                let is_needed =
                    self.module.global(variable).class == StorageClass::Output || self.usage.get(variable).is_some();
                self.interface.extend(is_needed.then_some(variable));
            } else {
                self.add_variable(variable)?;
            }
        }
        if self.entry.stage == Stage::Fragment
            || self.entry.stage == Stage::Vertex && !self.context.interface.has_stage_chain()
        {
            self.add_required_outputs();
        }
        self.keep_sample_shading();

        let Self { module, mut interface, .. } = self;
        sort_by_key(&mut interface, |&variable| {
            (module.global(variable).io.location, module.global(variable).io.blend_source, variable)
        });
        interface.dedup();
        Ok(interface)
    }

    fn add_variable(&mut self, variable: ValueId) -> Result {
        let mut parts = match self.plan.parts.remove(&variable) {
            Some(known) => known,
            None => reflect::leaves(self.module, variable)?
                .into_iter()
                .map(|leaf| Part { leaf, plain: Vec::new() })
                .collect_vec(),
        };
        let is_block = !self.module.members(self.module.pointee(variable)).is_empty();
        if parts.is_empty() && !is_block && self.usage.get(variable).is_some() {
            let message = format!("`{}` has no location", self.module.display_name(variable));
            let error = self.module.error(self.module.declaration_line(variable), message);
            return Err(error.help("give it one: `layout(location = 0)`"));
        }
        for part in &mut parts {
            for (name, wanted) in self.wanted_for(&part.leaf)? {
                let plain = match part.plain.iter().find(|&&(_, known)| is_same(self.module.global(known), &wanted)) {
                    Some(&(_, known)) => known,
                    None if wanted.class == StorageClass::Input && !part.plain.is_empty() => {
                        let feature = format!(
                            "the input `{}`, which two entry points share and get in different forms,",
                            part.leaf.name
                        );
                        let line = self.module.declaration_line(variable);
                        return self.context.refuse(
                            self.module,
                            line,
                            &feature,
                            "put each entry point in a file of its own",
                        );
                    }
                    None => self.share(&name, wanted),
                };
                part.plain.push((self.entry.function, plain));
                self.interface.push(plain);
            }
        }
        self.plan.parts.insert(variable, parts);
        Ok(())
    }

    /// The plain variables that a leaf needs, with their names.
    fn wanted_for(&mut self, leaf: &Leaf) -> Result<Vec<(String, Global)>> {
        let Global { class, initializer, .. } = *self.module.global(leaf.variable);
        let used = self.usage.get(leaf.variable).filter(|used| used.touches(&leaf.path));
        if let Some(built_in) = leaf.io.built_in {
            let Some(used) = used else { return Ok(Vec::new()) };
            let wanted = built_ins::plain(self.module, self.context, self.entry, leaf, built_in, used.line)?;
            return Ok(Vec::from_iter(wanted));
        }
        if used.is_none() && initializer.is_none() {
            return Ok(Vec::new());
        }
        if self.entry.stage == Stage::Compute {
            return Err(self.module.invalid(Line::default(), "a kernel has a varying"));
        }
        let ports = if class == StorageClass::Input { &self.ports.inputs } else { &self.ports.outputs };
        let mut wanted = Vec::new();
        for port in ports.iter().filter(|port| leaf.is_at(port)) {
            let mut plain = plain_for(self.module, class, port);
            plain.io.vertex = self.module.global(leaf.variable).io.vertex;
            wanted.push((if plain.io.vertex.is_some() { &leaf.name } else { &port.name }.clone(), plain));
        }
        Ok(wanted)
    }

    /// The next stage may read any vertex output, written or not, and the rasteriser needs a position.
    fn add_required_outputs(&mut self) {
        for port in &self.ports.outputs {
            if !self.has_output(|io| (io.location, io.blend_source) == (Some(port.location), port.blend_source)) {
                let wanted = plain_for(self.module, StorageClass::Output, port);
                let plain = self.share(&port.name, wanted);
                self.interface.push(plain);
            }
        }
        if self.entry.stage == Stage::Vertex && !self.has_output(|io| io.built_in == Some(BuiltIn::Position)) {
            let io = Io { built_in: Some(BuiltIn::Position), ..Io::default() };
            let wanted = Global { io, ..Global::new(StorageClass::Output, self.module.vector(Scalar::F32, 4)) };
            let plain = self.share("position", wanted);
            self.interface.push(plain);
        }
    }

    /// A shader runs for each sample only if it has an input that differs between them.
    fn keep_sample_shading(&mut self) {
        let has_such_input =
            |variables: &[ValueId]| variables.iter().any(|&it| is_per_sample(&self.module.global(it).io));
        if self.entry.stage == Stage::Fragment
            && has_such_input(&self.entry.static_uses)
            && !has_such_input(&self.interface)
        {
            let io = Io { built_in: Some(BuiltIn::SampleId), ..Io::default() };
            let wanted = Global { io, ..Global::new(StorageClass::Input, self.module.scalar(Scalar::U32)) };
            let plain = self.share("sample_index", wanted);
            self.interface.push(plain);
        }
    }

    fn has_output(&self, test: impl Fn(&Io) -> bool) -> bool {
        let mut globals = self.interface.iter().map(|&variable| self.module.global(variable));
        globals.any(|global| global.class == StorageClass::Output && test(&global.io))
    }

    /// A variable like `wanted` that this stage has, or else a new one.
    fn share(&mut self, name: &str, wanted: Global) -> ValueId {
        for &(stage, known) in &self.plan.plain {
            if stage == self.entry.stage && is_same(self.module.global(known), &wanted) {
                return known;
            }
        }
        let plain = self.module.add_global(Some(name.into()), wanted);
        self.plan.plain.push((self.entry.stage, plain));
        plain
    }
}

fn is_same(a: &Global, b: &Global) -> bool {
    (a.class, a.ty, &a.io) == (b.class, b.ty, &b.io)
}

fn plain_for(module: &mut Module, class: StorageClass, port: &Port) -> Global {
    let Port { location, blend_source, interpolation, .. } = *port;
    let io = Io { location: Some(location), blend_source, interpolation, ..Io::default() };
    Global { io, ..Global::new(class, module.vector(port.scalar, port.len)) }
}
