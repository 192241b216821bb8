//! Turns overrides into specialization constants, which naga's SPIR-V writer cannot do.
//!
//! Each override becomes a placeholder constant that is then patched in the binary. What is
//! computed from overrides at module scope is copied into an extra entry point, where the writer
//! lowers it as ordinary code, and that code is then made into derived constants.

mod restore;

use std::collections::BTreeSet;

use naga::proc::{ExpressionKindTracker, TypeResolution};
use naga::valid::ModuleInfo;
use naga::{Block, Expression, Function, Handle, Literal, Span, Statement};

pub(super) use self::restore::restore;
use super::functions_mut;

/// No WGSL name starts with two underscores.
const EXTRA_ENTRY_POINT: &str = "__overrides";
/// The length that the writer is given for an array whose length is an override.
const PLACEHOLDER_LENGTH: u32 = 1 << 28;

/// What a module-scope expression is for.
#[derive(Clone, Copy)]
pub(super) enum Purpose {
    Default(Handle<naga::Override>),
    Initializer(Handle<naga::GlobalVariable>),
    WorkgroupSize { entry_point: usize, axis: usize },
}

/// The id of each override. One that states none gets the lowest that is free.
pub(super) fn ids(module: &naga::Module) -> Vec<u32> {
    let stated: BTreeSet<u32> = module.overrides.iter().filter_map(|(_, it)| it.id.map(u32::from)).collect();
    let mut free = (0..).filter(|id| !stated.contains(id));
    // One without a name stands for an array's length, and is gone before its id matters.
    let id = |(_, it): (_, &naga::Override)| match (it.id, &it.name) {
        (Some(id), _) => id.into(),
        (None, Some(_)) => free.next().unwrap_or_default(),
        (None, None) => 0,
    };
    module.overrides.iter().map(id).collect()
}

/// The module-scope expressions that may depend on overrides.
pub(super) fn roots(module: &naga::Module) -> Vec<(Purpose, Handle<Expression>)> {
    if module.overrides.is_empty() {
        return Vec::new();
    }
    let kinds = ExpressionKindTracker::from_arena(&module.global_expressions);
    let defaults = module.overrides.iter().filter_map(|(handle, it)| Some((Purpose::Default(handle), it.init?)));
    let variables = module.global_variables.iter();
    let initializers = variables.filter_map(|(handle, it)| Some((Purpose::Initializer(handle), it.init?)));
    let sizes = module.entry_points.iter().enumerate().flat_map(|(entry_point, entry)| {
        let sizes = entry.workgroup_size_overrides.into_iter().flatten().enumerate();
        sizes.filter_map(move |(axis, size)| Some((Purpose::WorkgroupSize { entry_point, axis }, size?)))
    });
    defaults.chain(initializers.filter(|root| !kinds.is_const(root.1))).chain(sizes).collect()
}

/// Adds the extra entry point, which stores each root to a variable whose name is the root's index.
pub(super) fn copy_roots(module: &mut naga::Module, info: &ModuleInfo, roots: &[(Purpose, Handle<Expression>)]) {
    let mut function = Function { expressions: module.global_expressions.clone(), ..Function::default() };
    for (handle, _) in module.global_expressions.iter().filter(|(_, expression)| !expression.needs_pre_emit()) {
        function.body.push(Statement::Emit(naga::Range::new_from_bounds(handle, handle)), Span::UNDEFINED);
    }
    for (index, &(_, value)) in roots.iter().enumerate() {
        let ty = match info[value].clone() {
            TypeResolution::Handle(ty) => ty,
            TypeResolution::Value(inner) => module.types.insert(naga::Type { name: None, inner }, Span::UNDEFINED),
        };
        let variable = naga::LocalVariable { name: Some(index.to_string()), ty, init: None };
        let variable = function.local_variables.append(variable, Span::UNDEFINED);
        let pointer = function.expressions.append(Expression::LocalVariable(variable), Span::UNDEFINED);
        function.body.push(Statement::Store { pointer, value }, Span::UNDEFINED);
    }
    module.entry_points.push(naga::EntryPoint {
        name: EXTRA_ENTRY_POINT.into(),
        stage: naga::ShaderStage::Compute,
        early_depth_test: None,
        workgroup_size: [1; 3],
        workgroup_size_overrides: None,
        function,
        mesh_info: None,
        task_payload: None,
        incoming_ray_payload: None,
    });
}

/// Leaves nothing that the writer refuses. The module stays as validation has described it.
pub(super) fn replace_by_placeholders(module: &mut naga::Module) {
    let kinds = ExpressionKindTracker::from_arena(&module.global_expressions);
    for (_, expression) in module.global_expressions.iter_mut().filter(|(handle, _)| !kinds.is_const(*handle)) {
        *expression = Expression::Literal(Literal::U32(0));
    }
    for (_, variable) in module.global_variables.iter_mut() {
        variable.init.take_if(|value| !kinds.is_const(*value));
    }
    let mut append = |expression| module.global_expressions.append(expression, Span::UNDEFINED);
    let length = append(Expression::Literal(Literal::U32(PLACEHOLDER_LENGTH)));
    let mut placeholders = Vec::new();
    for (handle, it) in module.overrides.iter_mut() {
        // A composite of scalar type exists nowhere else, and its one part keeps it from being shared.
        let index = append(Expression::Literal(Literal::U32(handle.index() as u32)));
        let init = append(Expression::Compose { ty: it.ty, components: vec![index] });
        placeholders
            .push(module.constants.append(naga::Constant { name: it.name.clone(), ty: it.ty, init }, Span::UNDEFINED));
        it.init = Some(length);
    }
    for function in functions_mut(module) {
        initialize_by_stores(function);
        for (_, expression) in function.expressions.iter_mut() {
            if let Expression::Override(it) = *expression {
                *expression = Expression::Constant(placeholders[it.index()]);
            }
        }
    }
}

/// naga makes an override-expression a local's initializer, where the writer needs a constant.
fn initialize_by_stores(function: &mut Function) {
    let kinds = ExpressionKindTracker::from_arena(&function.expressions);
    let mut stores = Vec::new();
    for (pointer, expression) in function.expressions.iter() {
        if let Expression::LocalVariable(variable) = *expression {
            let value = function.local_variables[variable].init.take_if(|value| !kinds.is_const(*value));
            stores.extend(value.map(|value| (pointer, value)));
        }
    }
    // What is left belongs to variables that nothing uses.
    for (_, variable) in function.local_variables.iter_mut() {
        variable.init.take_if(|value| !kinds.is_const(*value));
    }
    let store = |(pointer, value)| Statement::Store { pointer, value };
    let at_start = stores.extract_if(.., |(_, value)| function.expressions[*value].needs_pre_emit());
    function.body.splice(..0, Block::from_vec(at_start.map(store).collect()));
    store_after_emits(&mut function.body, &stores);
}

fn store_after_emits(block: &mut Block, stores: &[(Handle<Expression>, Handle<Expression>)]) {
    for (mut statement, span) in std::mem::take(block).span_into_iter() {
        super::blocks_mut(&mut statement).into_iter().for_each(|inner| store_after_emits(inner, stores));
        let emitted = if let Statement::Emit(range) = &statement { range.index_range() } else { 0..0 };
        block.push(statement, span);
        for &(pointer, value) in stores.iter().filter(|(_, value)| emitted.contains(&(value.index() as u32))) {
            block.push(Statement::Store { pointer, value }, span);
        }
    }
}
