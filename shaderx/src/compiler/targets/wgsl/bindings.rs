//! WGSL's bindings. It has no arrays of resources, so each element gets a binding of its own, except in wgpu's dialect.

use std::num::NonZeroU32;

use crate::compiler::Options;
use crate::compiler::ir::Module;
use crate::compiler::link::{SAMPLER_SHIFT, Taken};
use crate::compiler::model::{Count, Resource, ResourceKind, Role};

/// The elements after the first of an array at binding `b` start at `ELEMENTS + b * ROW`.
const ELEMENTS: u32 = 256;
const SAMPLER_ELEMENTS: u32 = 608;
const ROW: u32 = 16;
const ROWS: u32 = (SAMPLER_ELEMENTS - ELEMENTS) / ROW;

/// As many samplers as every device with binding arrays takes.
const DEFAULT_CAPACITY: u32 = 1000;

/// WGSL input binds each resource as it declares it, and so an array of them at one binding.
pub(super) fn describe_verbatim(resources: &mut [Resource], module: &Module) {
    for global in module.globals.iter().map(|&variable| module.global(variable)) {
        if let Some(index) = global.resource {
            let resource = &mut resources[index];
            (resource.is_binding_array, resource.wgsl_type) = (resource.count != Count::One, global.wgsl_type);
        }
    }
}

pub(super) fn assign(resources: &mut [Resource], options: &Options) {
    // The sampler of a combined array goes by the setting for its texture, which is just before it.
    let mut count = None;
    let mut taken = Taken(resources.iter().map(|resource| (resource.set, resource.binding)).collect());
    for resource in resources {
        let is_bound = match resource.role {
            Role::Declared | Role::SplitSampler | Role::DrawParameters => true,
            Role::PushConstants => !options.immediates,
            Role::BufferSizes { .. } => false,
        };
        if resource.count == Count::Unsized && resource.is_binding_array {
            if resource.role != Role::SplitSampler {
                count = options.resources.get(&resource.name).and_then(|it| it.count);
            }
            resource.wgsl_capacity = Some(count.map_or(DEFAULT_CAPACITY, NonZeroU32::get));
        }
        resource.wgsl_bindings = match resource.count {
            Count::One if is_bound => vec![resource.binding],
            Count::Array(_) | Count::Unsized if resource.is_binding_array => vec![resource.binding],
            Count::Array(len) => element_bindings(resource, len, &mut taken).unwrap_or_default(),
            Count::One | Count::Unsized => Vec::new(),
        };
    }
}

/// `None` if the set has too few bindings left.
fn element_bindings(array: &Resource, len: u32, taken: &mut Taken) -> Option<Vec<u32>> {
    let (start, row) = if array.binding >= SAMPLER_SHIFT && matches!(array.kind, ResourceKind::Sampler(_)) {
        (SAMPLER_ELEMENTS, Some(array.binding - SAMPLER_SHIFT))
    } else {
        (ELEMENTS, (array.role == Role::Declared).then_some(array.binding))
    };
    let mut bindings = vec![array.binding];
    for index in 1..len {
        let wanted = row.filter(|&row| row < ROWS && index < ROW).map(|row| start + row * ROW + index);
        bindings.push(taken.claim(array.set, wanted)?);
    }
    Some(bindings)
}
