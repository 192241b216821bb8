//! Lays a workgroup out along one axis if it asks for subgroup ids.
//!
//! ```text
//! before: workgroup_size(8, 4)   id = local_invocation_id
//! after:  workgroup_size(32)     id = (index % 8, index / 8 % 4, index / 32)
//! ```
//!
//! The invocations keep their order, and the host dispatches the same workgroups.

use rustc_hash::FxHashMap;

use super::{Context, Result};
use crate::compiler::ir::{
    Builder, BuiltIn, Constant, EntryPoint, FunctionId, Inst, Line, Module, Op, Rewrite, ValueId, View,
};
use crate::compiler::reflect::Usage;
use crate::layout::Scalar;

pub(crate) fn run(module: &mut Module, context: &Context<'_>) -> Result {
    let is_subgroup_id = |module: &Module, id: ValueId| {
        matches!(module.global(id).io.built_in, Some(BuiltIn::SubgroupId | BuiltIn::SubgroupLocalInvocationId))
    };
    if !module.globals.iter().any(|&id| is_subgroup_id(module, id)) {
        return Ok(());
    }
    let producers = module.producers();
    let is_flattened = |entry: &EntryPoint| {
        entry.workgroup_size.is_some_and(|[_, y, z]| [y, z].iter().any(|&len| module.index(len) != Some(1)))
            && Usage::of(module, &producers, entry).0.keys().any(|&id| is_subgroup_id(module, id))
    };
    let flattened: Vec<bool> = module.entry_points.iter().map(is_flattened).collect();
    // For each function, the declared size of each kernel that calls it, if that one is flattened.
    let mut sizes: FxHashMap<FunctionId, Vec<Option<[ValueId; 3]>>> = FxHashMap::default();
    for (entry, &is_flattened) in module.entry_points.iter().zip(&flattened) {
        for function in module.reachable(entry.function) {
            sizes.entry(function.id).or_default().push(entry.workgroup_size.filter(|_| is_flattened));
        }
    }
    module.rewrite(|b, inst| {
        let (View::Load { pointer }, sizes) = (inst.view(), &sizes[&b.function.id]) else { return Ok(Rewrite::Keep) };
        let (variable, indices) = b.path(pointer);
        let (built_in, indices) = (b.as_global(variable).and_then(|global| global.io.built_in), indices.to_vec());
        let Some(built_in @ (BuiltIn::LocalInvocationId | BuiltIn::GlobalInvocationId)) = built_in else {
            return Ok(Rewrite::Keep);
        };
        if sizes.iter().any(|size| *size != sizes[0]) {
            let feature = "an invocation id in a function that kernels of different shapes share, with subgroup ids,";
            return context.refuse(b, inst.line, feature, "pass the id as an argument");
        }
        let Some(size) = sizes[0] else { return Ok(Rewrite::Keep) };
        let id = invocation_id(b, built_in, size);
        let (scalar, len) = b.numeric(b.pointee(variable));
        let id = b.slice(id, 0, len);
        let id = b.bitcast(id, scalar);
        Ok(Rewrite::Replace(b.index_value(id, &indices)))
    })?;
    for index in (0..flattened.len()).filter(|&index| flattened[index]) {
        let size = module.entry_points[index].workgroup_size.into_iter().flatten();
        let (one, product) = (module.uint(1), size.reduce(|a, b| multiply(module, a, b)));
        module.entry_points[index].workgroup_size = product.map(|product| [product, one, one]);
    }
    super::dead_code::run(module)
}

fn multiply(module: &mut Module, a: ValueId, b: ValueId) -> ValueId {
    match (module.index(a), module.index(b)) {
        (Some(a), Some(b)) => module.uint(a.saturating_mul(b)),
        _ => {
            let ty = module.scalar(Scalar::U32);
            let product = Inst { ty, ..Inst::statement(Op::IMul, &[a, b], Line::default()) };
            module.add_spec_constant(ty, Constant::Derived(product.into()))
        }
    }
}

fn invocation_id(b: &mut Builder<'_>, built_in: BuiltIn, size: [ValueId; 3]) -> ValueId {
    let size = size.map(|len| b.resize(len, Scalar::U32));
    let index = b.read_built_in(BuiltIn::LocalInvocationIndex, 1);
    let row = b.binary(Op::UDiv, index, size[0]);
    let parts =
        [b.binary(Op::UMod, index, size[0]), b.binary(Op::UMod, row, size[1]), b.binary(Op::UDiv, row, size[1])];
    let local = b.concatenate(&parts);
    if built_in == BuiltIn::LocalInvocationId {
        return local;
    }
    let (workgroup, size) = (b.read_built_in(BuiltIn::WorkgroupId, 3), b.concatenate(&size));
    let first = b.binary(Op::IMul, workgroup, size);
    b.binary(Op::IAdd, first, local)
}
