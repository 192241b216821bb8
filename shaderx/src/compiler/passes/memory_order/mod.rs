//! Finds data that is passed between invocations by other means than a barrier. A target whose
//! atomics are relaxed and whose stores may stay in their workgroup refuses it, and the pass
//! `coherence` keeps it for one that can do more. This changes nothing.
//!
//! ```text
//! writer: data = 42;   memoryBarrierBuffer();   barrier();   atomicAdd(done, 1);
//! reader: if (atomicAdd(done, 0) == all) x = data;
//! ```
//!
//! `coherent`, `volatile` and device fences are also written where a barrier does all the work, so
//! none of them is refused by itself. What counts is the whole exchange: data is written, a flag is
//! set after it, and the data is read because of what the flag held.

mod dependence;
mod timeline;

use std::collections::BTreeMap;

use rspirv::spirv::{MemorySemantics, Scope};
use rustc_hash::FxHashSet;

use self::timeline::{Event, Place, Timeline};
use super::capabilities::Feature;
use super::{Context, Result};
use crate::compiler::ir::{Coherence, Inst, Line, Module, Op, ValueId};

const RELEASES: MemorySemantics =
    MemorySemantics::RELEASE.union(MemorySemantics::ACQUIRE_RELEASE).union(MemorySemantics::SEQUENTIALLY_CONSISTENT);
const DEVICE_MEMORY: MemorySemantics = MemorySemantics::UNIFORM_MEMORY.union(MemorySemantics::IMAGE_MEMORY);

#[derive(Default)]
pub(super) struct Found {
    /// The first exchange: the line that reads its data, and what it asks of a target.
    pub first: Option<(Line, Feature)>,
    /// Something may be an exchange, but looks just like use within one workgroup.
    pub has_look_alike: bool,
    /// The results of the reads that are repeated until another invocation's store shows.
    pub polled: FxHashSet<ValueId>,
}

/// The accesses to one place.
#[derive(Default)]
struct Accesses<'e> {
    writes: Vec<&'e Event<'e>>,
    reads: Vec<&'e Event<'e>>,
}

struct Exchanges<'e> {
    module: &'e Module,
    timeline: &'e Timeline<'e>,
    places: BTreeMap<Place, Accesses<'e>>,
}

pub(crate) fn check(module: &Module, context: &Context<'_>) -> Result {
    match find(module)?.first {
        Some((line, feature)) => context.require(module, line, feature),
        None => Ok(()),
    }
}

pub(super) fn find(module: &Module) -> Result<Found> {
    let mut found = Found::default();
    let has_coherent = module.globals.iter().any(|&id| module.global(id).coherence != Coherence::None);
    let orders =
        |inst: &Inst| inst.coherence != Coherence::None || is_device_fence(module, inst) || releases(module, inst);
    if !has_coherent && module.find(orders).is_none() {
        return Ok(found);
    }
    let producers = module.producers();
    for entry in &module.entry_points {
        let timeline = Timeline::of(module, &producers, entry)?;
        let exchanges = Exchanges::new(module, &timeline);
        let exchange = exchanges.released_data().or_else(|| {
            let read = exchanges.data_behind_atomic().or_else(|| exchanges.data_behind_store());
            Some((read.or_else(|| exchanges.polled_flag())?, Feature::DataBetweenWorkgroups))
        });
        found.first = found.first.or(exchange.map(|(read, feature)| (read.inst.line, feature)));
        found.has_look_alike |= exchanges.data_behind_store_and_barrier().is_some();
        found.polled.extend(timeline.events.iter().filter(|event| event.is_polled).filter_map(|event| event.inst.id));
    }
    Ok(found)
}

/// Whether a barrier's or an atomic's semantics have any of `wanted`.
pub(super) fn has_semantics(module: &Module, inst: &Inst, wanted: MemorySemantics) -> bool {
    let bits = inst.memory_order().and_then(|(_, semantics)| module.index(semantics));
    MemorySemantics::from_bits_truncate(bits.unwrap_or(0)).intersects(wanted)
}

pub(super) fn reaches_other_workgroups(module: &Module, inst: &Inst) -> bool {
    let scope = inst.memory_order().and_then(|(scope, _)| Scope::from_u32(module.index(scope)?));
    matches!(scope, Some(Scope::CrossDevice | Scope::Device | Scope::QueueFamily))
}

pub(crate) fn is_device_fence(module: &Module, inst: &Inst) -> bool {
    matches!(inst.op, Op::MemoryBarrier | Op::ControlBarrier)
        && reaches_other_workgroups(module, inst)
        && has_semantics(module, inst, DEVICE_MEMORY)
}

pub(super) fn releases(module: &Module, inst: &Inst) -> bool {
    inst.is_atomic() && inst.writes() && has_semantics(module, inst, RELEASES)
}

fn is_coherent_store(write: &Event<'_>) -> bool {
    !write.inst.is_atomic() && write.coherence != Coherence::None
}

impl<'e> Exchanges<'e> {
    fn new(module: &'e Module, timeline: &'e Timeline<'e>) -> Self {
        let mut places = BTreeMap::<Place, Accesses<'_>>::new();
        for event in &timeline.events {
            let Some(place) = event.place else { continue };
            let accesses = places.entry(place).or_default();
            if event.inst.writes() {
                accesses.writes.push(event);
            }
            if event.is_read {
                accesses.reads.push(event);
            }
        }
        // What is only read or only written passes nothing on.
        places.retain(|_, accesses| !accesses.writes.is_empty() && !accesses.reads.is_empty());
        Self { module, timeline, places }
    }

    /// The first exchange that `is_exchange` accepts, as its signal and its read of the data.
    ///
    /// A signal is a flag's last write of those that `is_signal` accepts. `is_exchange` is shown the
    /// data's first write, the signal and the read.
    fn find(
        &self,
        is_signal: impl Fn(&Event<'_>) -> bool,
        is_exchange: impl Fn(&Event<'_>, &Event<'_>, &Event<'_>) -> bool,
    ) -> Option<(&'e Event<'e>, &'e Event<'e>)> {
        for flag in self.places.values() {
            let Some(&signal) = flag.writes.iter().filter(|it| is_signal(it)).max_by_key(|it| it.last) else {
                continue;
            };
            let observed = flag.reads.iter().min_by_key(|it| it.first)?;
            for data in self.places.values() {
                // One array may hold both, if the data's accesses are of another kind than the flag's.
                let is_data = |event: &Event<'_>| {
                    event.place != signal.place || event.inst.is_atomic() != signal.inst.is_atomic()
                };
                let Some(write) = data.writes.iter().filter(|it| is_data(it)).min_by_key(|it| it.first) else {
                    continue;
                };
                for &read in &data.reads {
                    let is_in_order = write.may_precede(signal) && observed.may_precede(read);
                    if is_data(read) && is_in_order && is_exchange(write, signal, read) {
                        return Some((signal, read));
                    }
                }
            }
        }
        None
    }

    fn has_between(&self, earlier: &Event<'_>, later: &Event<'_>, test: impl Fn(&Event<'_>) -> bool) -> bool {
        self.timeline.barriers.iter().any(|it| earlier.may_precede(it) && it.may_precede(later) && test(it))
    }

    fn has_control_barrier(&self) -> bool {
        self.timeline.barriers.iter().any(Event::is_control_barrier)
    }

    /// Data behind an atomic that releases it.
    fn released_data(&self) -> Option<(&'e Event<'e>, Feature)> {
        let leaves_workgroup = |signal: &Event<'_>, read: &Event<'_>| {
            reaches_other_workgroups(self.module, signal.inst) && signal.is_device_memory && read.is_device_memory
        };
        let (signal, read) = self.find(
            |signal| releases(self.module, signal.inst),
            |write, signal, read| {
                leaves_workgroup(signal, read) || !self.has_between(write, read, |it| it.is_control_barrier())
            },
        )?;
        Some((
            read,
            if leaves_workgroup(signal, read) { Feature::DataBetweenWorkgroups } else { Feature::AcquireRelease },
        ))
    }

    /// Data behind a relaxed atomic, with a fence between them, or coherent where no barrier can serve.
    fn data_behind_atomic(&self) -> Option<&'e Event<'e>> {
        let is_exchange = |write: &Event<'_>, signal: &Event<'_>, read: &Event<'_>| {
            let is_fenced = || self.has_between(write, signal, |it| is_device_fence(self.module, it.inst));
            let is_coherent = read.coherence != Coherence::None && !read.inst.is_atomic();
            read.is_device_memory && read.follows_atomic && (is_coherent && !self.has_control_barrier() || is_fenced())
        };
        Some(self.find(|signal| signal.inst.is_atomic() && signal.is_device_memory, is_exchange)?.1)
    }

    /// Data behind a plain store, with a fence between them that no barrier follows, or volatile.
    fn data_behind_store(&self) -> Option<&'e Event<'e>> {
        let is_exchange = |write: &Event<'_>, signal: &Event<'_>, read: &Event<'_>| {
            let is_lone_fence = |it: &Event<'_>| {
                is_device_fence(self.module, it.inst) && !self.has_between(write, signal, |it| it.is_control_barrier())
            };
            let is_volatile = signal.coherence == Coherence::Volatile && !self.has_control_barrier();
            read.is_device_memory
                && read.follows_load
                && (is_volatile || self.has_between(write, signal, is_lone_fence))
        };
        Some(self.find(is_coherent_store, is_exchange)?.1)
    }

    /// The same with any fence between them. If a barrier follows that, the reader may be of the same workgroup.
    fn data_behind_store_and_barrier(&self) -> Option<&'e Event<'e>> {
        let is_exchange = |write: &Event<'_>, signal: &Event<'_>, read: &Event<'_>| {
            let is_fenced = self.has_between(write, signal, |it| is_device_fence(self.module, it.inst));
            read.is_device_memory && read.follows_load && is_fenced
        };
        Some(self.find(is_coherent_store, is_exchange)?.1)
    }

    /// A plain load that is repeated until another invocation's store shows.
    fn polled_flag(&self) -> Option<&'e Event<'e>> {
        for Accesses { writes, reads } in self.places.values() {
            // Every access to such a place becomes atomic, and so sees the others.
            if writes.iter().chain(reads).any(|it| it.inst.is_atomic()) {
                continue;
            }
            if let Some(read) = reads.iter().find(|read| read.is_polled && read.coherence != Coherence::None) {
                return Some(read);
            }
        }
        None
    }
}
