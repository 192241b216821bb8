//! Lays a workgroup out along one axis if it asks for subgroup ids.
//!
//! ```text
//! before: workgroup_size(8, 4)   id = local_invocation_id
//! after:  workgroup_size(32)     id = (index % 8, index / 8 % 4, index / 32)
//! ```
//!
//! The invocations keep their order, and the host dispatches the same workgroups.

use super::{Context, Result, invocation_ids};
use crate::compiler::ir::{BuiltIn, Constant, EntryPoint, Inst, Line, Module, Op, ValueId};
use crate::compiler::lists::CollectVec;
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
    let flattened = module.entry_points.iter().map(is_flattened).collect_vec();
    invocation_ids::compute(module, context, &flattened, None)?;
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
