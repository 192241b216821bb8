//! Computes an invocation's ids from an index, for the passes that arrange a workgroup in another way.

use rustc_hash::FxHashMap;

use super::{Context, Result};
use crate::compiler::ir::{Builder, BuiltIn, FunctionId, Module, Op, Rewrite, ValueId, View};
use crate::layout::Scalar;

/// Is given the declared size of the workgroup, and emits the local index that the shader is to see.
type Order = fn(&mut Builder<'_>, [ValueId; 3]) -> ValueId;

/// Replaces each load of an id, in the entry points that `is_rearranged` marks. Without an `order`, the index stays.
pub(super) fn compute(
    module: &mut Module,
    context: &Context<'_>,
    is_rearranged: &[bool],
    order: Option<Order>,
) -> Result {
    use BuiltIn::{GlobalInvocationId, LocalInvocationId, LocalInvocationIndex};
    // For each function, the declared size of each kernel that calls it, if that one is rearranged.
    let mut sizes: FxHashMap<FunctionId, Vec<Option<[ValueId; 3]>>> = FxHashMap::default();
    for (entry, &is_rearranged) in module.entry_points.iter().zip(is_rearranged) {
        for function in module.reachable(entry.function) {
            sizes.entry(function.id).or_default().push(entry.workgroup_size.filter(|_| is_rearranged));
        }
    }
    module.rewrite(|b, inst| {
        let (View::Load { pointer }, sizes) = (inst.view(), &sizes[&b.function.id]) else { return Ok(Rewrite::Keep) };
        let (variable, indices) = b.path(pointer);
        let (built_in, indices) = (b.as_global(variable).and_then(|global| global.io.built_in), indices.to_vec());
        let built_in = match built_in {
            Some(own @ (LocalInvocationId | GlobalInvocationId)) => own,
            Some(LocalInvocationIndex) if order.is_some() => LocalInvocationIndex,
            _ => return Ok(Rewrite::Keep),
        };
        if sizes.iter().any(|size| *size != sizes[0]) {
            let feature = "an invocation id in a function that kernels of different shapes share";
            return context.refuse(b, inst.line, feature, "pass the id as an argument");
        }
        let Some(size) = sizes[0] else { return Ok(Rewrite::Keep) };
        let size = size.map(|len| b.resize(len, Scalar::U32));
        let index = match order {
            Some(order) => order(b, size),
            None => b.read_built_in(LocalInvocationIndex, 1),
        };
        let id = if built_in == LocalInvocationIndex { index } else { invocation_id(b, built_in, size, index) };
        let (scalar, len) = b.numeric(b.pointee(variable));
        let id = b.slice(id, 0, len);
        let id = b.bitcast(id, scalar);
        Ok(Rewrite::Replace(b.index_value(id, &indices)))
    })
}

fn invocation_id(b: &mut Builder<'_>, built_in: BuiltIn, size: [ValueId; 3], index: ValueId) -> ValueId {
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
