//! Clears the workgroup memory that must start as zero, on a target that leaves it undefined.
//!
//! ```text
//! before: shared float tile[256] = {};
//! after:  for (i = index; i < 256; i += invocations) tile[i] = 0;   barrier();
//! ```

use rustc_hash::FxHashMap;

use super::barriers::{invocations, wait_for_workgroup};
use super::{Result, spec_operations};
use crate::compiler::ir::{Builder, BuiltIn, FunctionId, Length, Module, Op, Rewrite, StorageClass, Type, ValueId};
use crate::compiler::lists::CollectVec;
use crate::compiler::reflect::Usage;
use crate::layout::Scalar;

pub(crate) fn run(module: &mut Module) -> Result {
    let variables = take_initializers(module);
    if variables.is_empty() {
        return Ok(());
    }
    let mut kernels = uses_by_kernel(module, &variables);
    module.rewrite(|b, _| {
        if let Some((variables, size)) = kernels.remove(&b.function.id) {
            zero_workgroup_memory(b, &variables, size);
        }
        Ok(Rewrite::Keep)
    })
}

/// Removes the initializers of workgroup variables, which can only be zero. Returns the variables that had one.
pub(crate) fn take_initializers(module: &mut Module) -> Vec<ValueId> {
    let mut variables = module.globals.clone();
    variables
        .retain(|&id| module.global(id).class == StorageClass::Workgroup && module.global(id).initializer.is_some());
    for &variable in &variables {
        module.edit_global(variable, |global| global.initializer = None);
    }
    variables
}

/// For each kernel that uses some of `variables`, those and its workgroup size.
fn uses_by_kernel(module: &Module, variables: &[ValueId]) -> FxHashMap<FunctionId, (Vec<ValueId>, [ValueId; 3])> {
    let producers = module.producers();
    let mut kernels = FxHashMap::default();
    for entry in &module.entry_points {
        let usage = Usage::of(module, &producers, entry);
        let used = variables.iter().copied().filter(|id| usage.0.contains_key(id)).collect_vec();
        if let (Some(size), false) = (entry.workgroup_size, used.is_empty()) {
            kernels.insert(entry.function, (used, size));
        }
    }
    kernels
}

/// The invocations share an array's elements out among themselves.
fn zero_workgroup_memory(b: &mut Builder<'_>, variables: &[ValueId], size: [ValueId; 3]) {
    let index = b.read_built_in(BuiltIn::LocalInvocationIndex, 1);
    let invocations = invocations(b, size);
    let clear = |b: &mut Builder<'_>, pointer: ValueId| {
        let ty = b.pointee(pointer);
        let zero = b.zero(ty);
        b.store(pointer, zero);
    };
    let mut others = Vec::new();
    for &variable in variables {
        let len = match b.ty(b.pointee(variable)) {
            Type::Array { len: Length::Fixed(len), .. } => b.uint(len),
            Type::Array { len: Length::Constant(len), .. } => spec_operations::value_of(b, len),
            _ => {
                others.push(variable);
                continue;
            }
        };
        let len = b.resize(len, Scalar::U32);
        b.step_through([index, len, invocations], |b, element| {
            let pointer = b.chain(variable, &[element]);
            clear(b, pointer);
        });
    }
    if !others.is_empty() {
        let is_first = b.compare_with(Op::IEqual, index, 0);
        b.when(is_first, |b| {
            for &variable in &others {
                clear(b, variable);
            }
        });
    }
    wait_for_workgroup(b);
}
