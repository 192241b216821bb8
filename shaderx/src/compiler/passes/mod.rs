//! The passes. Each takes a valid module and leaves a valid one.
//!
//! None of them knows a target. A target lists the ones that it needs, and tells each what to do by
//! a small `Config` and by its [`Capabilities`].

pub(crate) mod added_buffers;
pub(crate) mod barriers;
mod bounds;
mod calls;
pub(crate) mod capabilities;
pub(crate) mod coherence;
mod control_flow;
pub(crate) mod cube_gradients;
pub(crate) mod dead_code;
mod defined_arithmetic;
pub(crate) mod discard;
mod early_joins;
mod empty_structs;
pub(crate) mod flat_workgroups;
mod handles;
pub(crate) mod interface;
mod invocation_ids;
pub(crate) mod kernel_derivatives;
pub(crate) mod large_copies;
mod locals;
pub(crate) mod long_arrays;
pub(crate) mod long_parameter_lists;
pub(crate) mod math;
pub(crate) mod memory;
pub(crate) mod memory_order;
pub(crate) mod operators;
mod parameters;
mod per_vertex;
mod pointers;
pub(crate) mod precise;
pub(crate) mod resource_arrays;
mod sample_shading;
pub(crate) mod simd_groups;
mod spec_operations;
pub(crate) mod subgroups;
pub(crate) mod support;
pub(crate) mod textures;
pub(crate) mod uniformity;
mod views;
pub(crate) mod workgroup_zeroing;

use self::capabilities::{Capabilities, Feature, Support};
use super::input::Facts;
use super::model::{Interface, Resource};
use super::reflect::{Ports, Usage};
use super::{Diagnostic, Options};
use crate::compiler::ir::{Line, Module, ValueId};

pub(crate) type Result<T = ()> = std::result::Result<T, Diagnostic>;

/// What a target's passes and its printer know of the program.
pub(crate) struct Context<'a> {
    pub capabilities: &'a Capabilities,
    pub options: &'a Options,
    pub interface: &'a Interface,
    pub facts: &'a Facts,
    /// The module's index in the program.
    pub module: usize,
    /// The locations of each of the module's entry points.
    pub ports: &'a [Ports],
    /// What each of them used when it was linked. It holds until a pass changes the module.
    pub linked_usages: &'a [Usage],
}

impl<'a> Context<'a> {
    /// Refuses a feature that is used at `line`, unless the target has it.
    pub fn require(&self, module: &Module, line: Line, feature: Feature) -> Result {
        match (self.capabilities.support)(feature) {
            Support::Yes => Ok(()),
            Support::No(way_out) => self.refuse(module, line, feature.description(), way_out),
        }
    }

    pub fn supports(&self, feature: Feature) -> bool {
        matches!((self.capabilities.support)(feature), Support::Yes)
    }

    pub fn resource(&self, module: &Module, variable: ValueId) -> Option<&'a Resource> {
        Some(&self.interface.resources[module.as_global(variable)?.resource?])
    }

    pub fn refuse<T>(&self, module: &Module, line: Line, feature: &str, help: &str) -> Result<T> {
        Err(module.refuse(line, feature, self.capabilities.target, help))
    }
}

/// A pass's name, and the pass. `C` is what it is told beside the module.
pub(crate) type Pass<C> = (&'static str, fn(&mut Module, &C) -> Result);
/// One of a target's passes, with its configuration applied.
pub(crate) type TargetPass = (&'static str, fn(&mut Module, &Context<'_>) -> Result);
type Observer<'a> = &'a mut dyn FnMut(&'static str, &Module);

/// Runs lists of passes. Tests can have it leave one out, or show them the module after each.
#[derive(Default)]
pub(crate) struct Runner<'a> {
    pub skipped: Option<&'a str>,
    pub observer: Option<Observer<'a>>,
}

impl Runner<'_> {
    pub fn run<C>(&mut self, passes: &[Pass<C>], module: &mut Module, context: &C) -> Result {
        for &(name, pass) in passes {
            if self.skipped != Some(name) {
                pass(module, context)?;
            }
            if let Some(observer) = &mut self.observer {
                observer(name, module);
            }
        }
        Ok(())
    }
}

/// These run once for all targets. After them every use of a resource leads straight to its
/// variable and is live, which is what the linker needs to know who uses what.
pub(crate) const BEFORE_LINKING: &[Pass<Facts>] = &[
    // First, because the rest may split blocks and assumes that no value is used before it is made.
    ("control-flow", |module, _| control_flow::run(module)),
    ("spec-operations", |module, _| spec_operations::run(module)),
    ("pointers", |module, _| pointers::run(module)),
    ("empty-structs", |module, _| empty_structs::run(module)),
    ("calls", |module, _| calls::run(module)),
    // After `calls`, which leaves no texture or sampler in a parameter.
    ("handles", |module, _| handles::run(module)),
    ("per-vertex", |module, _| per_vertex::run(module)),
    // After `calls`, so that each pointer leads to its buffer.
    ("bounds", bounds::run),
    ("defined-arithmetic", defined_arithmetic::run),
    // Before `locals`, which then removes the copies that were made to pass a pointer.
    ("parameters", |module, _| parameters::run(module)),
    // Before the two passes that remove reads.
    ("sample-shading", |module, _| sample_shading::run(module)),
    ("locals", |module, _| locals::run(module)),
    ("dead-code", |module, _| dead_code::run(module)),
    // After `dead-code`, so that only live uses count.
    ("views", views::run),
];
