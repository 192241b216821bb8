//! An entry point's barriers and its accesses to shared memory, and when each can happen.
//!
//! Time counts instructions as if every call were inlined. All of a loop is one span of time.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Result;
use super::dependence::Dependence;
use crate::compiler::ir::{
    Coherence, EntryPoint, Function, FunctionId, Inst, Module, Node, Op, Producers, StorageClass, Type, ValueId, View,
};

/// A variable, and the member of it if it is a block.
pub(super) type Place = (ValueId, Option<u32>);

pub(super) struct Event<'m> {
    pub inst: &'m Inst,
    /// The earliest and the latest time.
    pub first: u64,
    pub last: u64,
    pub place: Option<Place>,
    /// It reads, and the result is used.
    pub is_read: bool,
    pub is_device_memory: bool,
    pub coherence: Coherence,
    /// Whether it runs, or where it reads, depends on the result of an atomic on device memory.
    pub follows_atomic: bool,
    /// The same for a plain load of coherent or volatile memory.
    pub follows_load: bool,
    /// It is a plain load, in a loop that waits for another invocation to change what it reads.
    pub is_polled: bool,
}

#[derive(Default)]
pub(super) struct Timeline<'m> {
    pub events: Vec<Event<'m>>,
    /// Control barriers and memory barriers.
    pub barriers: Vec<Event<'m>>,
}

/// An instruction, with its times from the start of its function.
struct Step<'m> {
    inst: &'m Inst,
    first: u64,
    last: u64,
    innermost_loop: Option<LoopKind>,
}

#[derive(Clone, Copy)]
struct LoopKind {
    has_barrier: bool,
    /// Nothing that it does can bring it nearer to its end.
    is_idle: bool,
}

/// When a function can start, and the time that the loops around its calls take.
#[derive(Clone, Copy)]
struct Start {
    first: u64,
    last: u64,
    loops: Option<(u64, u64)>,
}

impl Event<'_> {
    pub fn may_precede(&self, other: &Event<'_>) -> bool {
        self.first < other.last
    }

    pub fn is_control_barrier(&self) -> bool {
        self.inst.op == Op::ControlBarrier
    }
}

impl<'m> Timeline<'m> {
    pub fn of(module: &'m Module, producers: &Producers<'m>, entry: &EntryPoint) -> Result<Self> {
        let functions = module.reachable(entry.function);
        let trees = functions.iter().map(|function| module.statements(function)).collect::<Result<Vec<_>>>()?;
        let mut clock = Clock { producers, durations: FxHashMap::default(), now: 0, steps: Vec::new() };
        let mut bodies = Vec::new();
        // Callees come first.
        for (function, tree) in functions.iter().zip(&trees) {
            clock.walk(function, tree);
            clock.durations.insert(function.id, std::mem::take(&mut clock.now));
            bodies.push((function.id, std::mem::take(&mut clock.steps)));
        }

        let coherence = |inst: &Inst| {
            let global = inst.accessed().and_then(|accessed| module.as_global(producers.root(accessed)));
            global.filter(|global| global.is_resource()).map(|global| global.coherence.max(inst.coherence))
        };
        let on_atomics = Dependence::on(producers, module, &functions, &trees, &|inst| {
            inst.is_atomic() && coherence(inst).is_some()
        });
        let on_loads = Dependence::on(producers, module, &functions, &trees, &|inst| {
            !inst.is_atomic() && coherence(inst).is_some_and(|it| it != Coherence::None)
        });
        let is_used = module.used_from(entry.function);

        let mut timeline = Self::default();
        let mut repeated_loads = FxHashMap::<Place, FxHashSet<ValueId>>::default();
        let mut starts = FxHashMap::from_iter([(entry.function, Start { first: 0, last: 0, loops: None })]);
        for (function, steps) in bodies.into_iter().rev() {
            let start = starts[&function];
            for step in steps {
                let (inst, own) = (step.inst, start.of(&step));
                if let Some(callee) = inst.callee {
                    starts.entry(callee).and_modify(|known| *known = known.join(own)).or_insert(own);
                    continue;
                }
                let event = Event {
                    inst,
                    first: own.loops.map_or(own.first, |(first, _)| first.min(own.first)),
                    last: own.loops.map_or(own.last, |(_, last)| last.max(own.last)),
                    place: place(module, producers, inst),
                    is_read: inst.id.is_some_and(|result| is_used[result]),
                    is_device_memory: coherence(inst).is_some(),
                    coherence: coherence(inst).unwrap_or_default(),
                    follows_atomic: on_atomics.decides(inst),
                    follows_load: on_loads.decides(inst),
                    is_polled: step.innermost_loop.is_some_and(|it| it.is_idle),
                };
                if let (Some(place), Some(result), Coherence::Volatile) = (event.place, inst.id, event.coherence)
                    && step.innermost_loop.is_some_and(|it| !it.has_barrier)
                {
                    repeated_loads.entry(place).or_default().insert(result);
                }
                if matches!(inst.op, Op::ControlBarrier | Op::MemoryBarrier) {
                    timeline.barriers.push(event);
                } else if event.place.is_some() {
                    timeline.events.push(event);
                }
            }
        }
        // A loop that counts its tries is not idle. It still waits, if its volatile loads decide whether it goes on.
        for loads in repeated_loads.values() {
            let is_repeated = |inst: &Inst| inst.id.is_some_and(|result| loads.contains(&result));
            let on_itself = Dependence::on(producers, module, &functions, &trees, &is_repeated);
            for event in &mut timeline.events {
                event.is_polled |= is_repeated(event.inst) && on_itself.decides(event.inst);
            }
        }
        Ok(timeline)
    }
}

/// The shared memory that an instruction reads or writes.
fn place(module: &Module, producers: &Producers<'_>, inst: &Inst) -> Option<Place> {
    let accessed = inst.accessed().filter(|_| !module.makes_reference(inst) && !inst.is_image_query())?;
    let variable = producers.root(accessed);
    let global = module.as_global(variable)?;
    let member = match (global.class, module.ty(global.ty)) {
        (StorageClass::StorageBuffer, Type::Struct(_)) => producers.path(accessed).1.first().copied(),
        (StorageClass::StorageBuffer | StorageClass::Workgroup | StorageClass::UniformConstant, _) => None,
        _ => return None,
    };
    Some((variable, member.and_then(|member| module.index(member))))
}

impl Start {
    /// The times of a step in a function that starts so.
    fn of(self, step: &Step<'_>) -> Self {
        let (first, last) = (self.first.saturating_add(step.first), self.last.saturating_add(step.last));
        Self { first, last, loops: self.loops }.join(Self {
            first,
            last,
            loops: step.innermost_loop.map(|_| (first, last)),
        })
    }

    fn join(self, other: Self) -> Self {
        let loops = match (self.loops, other.loops) {
            (Some(a), Some(b)) => Some((a.0.min(b.0), a.1.max(b.1))),
            (a, b) => a.or(b),
        };
        Self { first: self.first.min(other.first), last: self.last.max(other.last), loops }
    }
}

/// Gives the instructions of one function after another their times.
struct Clock<'p, 'm> {
    producers: &'p Producers<'m>,
    durations: FxHashMap<FunctionId, u64>,
    now: u64,
    steps: Vec<Step<'m>>,
}

impl<'m> Clock<'_, 'm> {
    fn walk(&mut self, function: &'m Function, nodes: &[Node]) {
        for node in nodes {
            if let Node::Block(block) = *node {
                for inst in function.blocks[block].body() {
                    self.steps.push(Step { inst, first: self.now, last: self.now, innermost_loop: None });
                    self.now = self.now.saturating_add(inst.callee.map_or(1, |callee| self.durations[&callee]));
                }
            }
            let (first, first_step) = (self.now, self.steps.len());
            for inner in node.children() {
                self.walk(function, inner);
            }
            if matches!(node, Node::Loop { .. }) {
                let has_barrier = self.steps[first_step..].iter().any(|step| step.inst.op == Op::ControlBarrier);
                let kind = LoopKind { has_barrier, is_idle: !has_barrier && self.is_idle(&self.steps[first_step..]) };
                for step in &mut self.steps[first_step..] {
                    (step.first, step.last) = (first, self.now);
                    step.innermost_loop.get_or_insert(kind);
                }
            }
        }
    }

    /// Whether no round of a loop leaves anything behind for the next.
    fn is_idle(&self, steps: &[Step<'_>]) -> bool {
        let (mut stored, mut read_first) = (FxHashSet::default(), FxHashSet::default());
        for Step { inst, .. } in steps {
            match inst.view() {
                View::Load { pointer } if !stored.contains(&self.producers.root(pointer)) => {
                    read_first.insert(self.producers.root(pointer));
                }
                View::Store { pointer, .. } => _ = stored.insert(self.producers.root(pointer)),
                View::Call { .. } | View::Atomic { .. } => return false,
                _ => {}
            }
        }
        stored.is_disjoint(&read_first)
    }
}
