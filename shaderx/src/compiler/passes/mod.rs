//! The passes, in order. Each takes valid SPIR-V and leaves valid SPIR-V.

mod added_buffers;
mod barriers;
mod bounds;
pub(crate) mod built_ins;
mod calls;
mod control_flow;
mod dead_code;
mod defined_arithmetic;
mod empty_structs;
mod flat_workgroups;
mod handles;
mod interface;
mod locals;
mod math;
mod memory;
mod operators;
mod parameters;
mod pointers;
mod resource_arrays;
mod spec_operations;
mod subgroups;
mod support;
mod textures;
mod uniformity;

use super::input::Facts;
use super::ir::{Id, Line, Module};
use super::model::{Interface, Resource};
use super::reflect::Ports;
use super::{Diagnostic, Options, Target};

type Result<T = ()> = std::result::Result<T, Diagnostic>;

/// What a target's passes and its writer know of the program.
pub(crate) struct Context<'a> {
    pub target: Target,
    pub options: &'a Options,
    pub interface: &'a Interface,
    pub facts: &'a Facts,
    /// The module's index in the program.
    pub module: usize,
    /// The locations of each of the module's entry points.
    pub ports: &'a [Ports],
}

impl<'a> Context<'a> {
    pub fn is_wgsl(&self) -> bool {
        self.target == Target::Wgsl
    }

    pub fn resource(&self, module: &Module, variable: Id) -> Option<&'a Resource> {
        Some(&self.interface.resources[module.as_global(variable)?.resource?])
    }

    pub fn refuse<T>(&self, module: &Module, line: Line, feature: &str, help: &str) -> Result<T> {
        Err(module.refuse(line, feature, self.target, help))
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
    // After `calls`, so that each pointer leads to its buffer.
    ("bounds", bounds::run),
    ("defined-arithmetic", defined_arithmetic::run),
    // Before `locals`, which then removes the copies that were made to pass a pointer.
    ("parameters", |module, _| parameters::run(module)),
    ("locals", |module, _| locals::run(module)),
    ("dead-code", |module, _| dead_code::run(module)),
];

pub(crate) const PER_TARGET: &[TargetPass] = &[
    // First, so that a refusal names what the user wrote and not what a pass made of it.
    ("support", support::run),
    // These four can add built-in inputs, and so come before `interface`.
    ("textures", textures::run),
    ("subgroups", subgroups::run),
    // After `subgroups`, which may ask for the ids that call for it.
    ("flat-workgroups", flat_workgroups::run),
    ("barriers", barriers::run),
    ("added-buffers", added_buffers::run),
    ("interface", interface::run),
    ("resource-arrays", resource_arrays::run),
    ("math", math::run),
    ("memory", memory::run),
    // After all that emits arithmetic.
    ("operators", operators::run),
    // It must see the control flow and the variables that Tint will see.
    ("uniformity", uniformity::run),
    ("inactive", dead_code::remove_inactive),
];
