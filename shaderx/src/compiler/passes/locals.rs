//! Removes needless copies: variables that only name a value, and whole loads made to get one part.
//!
//! ```text
//! before: Light copy = scene.light;   x = copy.color;
//! after:  x = scene.light.color;
//! ```
//!
//! A constant array that is indexed becomes a table at module scope.

use rustc_hash::FxHashMap;

use super::Result;
use crate::compiler::ir::{
    BlockId, Builder, Global, Inst, Module, Op, Rewrite, StorageClass, Table, Type, ValueId, View,
};
use crate::compiler::lists::CollectVec;

/// A constant array of more structs or matrices than this is not copied at each use.
const MAX_COPIED_ELEMENTS: u32 = 16;

/// How a local variable is used.
#[derive(Clone, Copy, Default)]
struct Uses {
    /// The value of its only store, if that writes all of it and comes before every other use.
    value: Option<ValueId>,
    stored_in: Option<BlockId>,
    is_used: bool,
    /// It is stored again, in part or too late, or is passed to a function.
    is_variable: bool,
    /// It is loaded where its store may not have run.
    is_read_elsewhere: bool,
    is_indexed: bool,
    /// Its value is an array or struct from a buffer that cannot change.
    is_buffer_copy: bool,
}

pub(super) fn run(module: &mut Module) -> Result {
    let mut contents = find_replaceable(module);
    // The variable and indices of each access chain that has been removed.
    let mut chains: FxHashMap<ValueId, (ValueId, Vec<ValueId>)> = FxHashMap::default();
    module.rewrite(|b, inst| {
        let content_of = |variable: ValueId| contents.get(variable).copied().flatten();
        Ok(match inst.view() {
            View::Store { pointer, value } if content_of(pointer).is_some() => {
                // An earlier replacement may have changed the stored value. A table stays.
                if content_of(pointer).is_some_and(|content| b.as_global(content).is_none()) {
                    contents[pointer] = Some(value);
                    b.inherit_name(value, pointer);
                }
                Rewrite::Remove
            }
            View::AccessChain { base, indices } if content_of(base).is_some() => {
                chains.insert(inst.result(), (base, indices.to_vec()));
                Rewrite::Remove
            }
            View::Load { pointer } => {
                let chain = if chains.is_empty() { None } else { chains.get(&pointer) };
                let (variable, indices) = chain.map_or((pointer, &[][..]), |(base, indices)| (*base, indices));
                match content_of(variable) {
                    Some(table) if b.as_global(table).is_some() => {
                        let pointer = b.chain(table, indices);
                        Rewrite::Replace(b.load(pointer))
                    }
                    Some(value) => Rewrite::Replace(read_part(b, value, indices)),
                    None => Rewrite::Keep,
                }
            }
            View::Extract { composite, path } if immutable_source(b, composite).is_some() => {
                let indices = path.iter().map(|&index| b.uint(index)).collect_vec();
                Rewrite::Replace(read_part(b, composite, &indices))
            }
            View::Construct { .. } if matches!(b.ty(inst.ty), Type::Numeric(..)) => rejoin_vectors(b, inst),
            _ => Rewrite::Keep,
        })
    })
}

/// For each variable that can go, the value that it holds or the table that takes its place.
fn find_replaceable(module: &mut Module) -> Table<Option<ValueId>> {
    let uses = uses(module);
    let mut contents = module.table(None);
    let mut tables = FxHashMap::default();
    let variables = module.functions.iter().flat_map(|function| function.variables.clone()).collect_vec();
    for variable in variables {
        let Uses { value: Some(value), is_variable: false, is_read_elsewhere, is_indexed, is_buffer_copy, .. } =
            uses[variable]
        else {
            continue;
        };
        let is_plain = module.as_constant(value).is_some() && !module.is_specializable(value);
        let is_named_constant = is_plain && module.name(variable).is_some();
        if is_plain && is_indexed && is_table(module, value) {
            contents[variable] = Some(*tables.entry(value).or_insert_with(|| table(module, variable, value)));
        } else if (!is_indexed || is_buffer_copy) && !is_read_elsewhere && !is_named_constant {
            contents[variable] = Some(value);
        }
    }
    contents
}

/// Compilers spell `vec4(v, 1.0)` with each component of `v` by itself, and some constants as instructions.
fn rejoin_vectors(b: &mut Builder<'_>, construct: &mut Inst) -> Rewrite {
    let source = |part: ValueId, index: u32| {
        let View::Extract { composite, path } = b.producer(part)?.view() else { return None };
        if path == [index] && matches!(b.kind(composite), Type::Numeric(..)) { Some(composite) } else { None }
    };
    let mut start = 0;
    while start < construct.args.len() {
        if let Some(vector) = source(construct.args[start], 0) {
            let run = start..start + b.shape(vector).1 as usize;
            if construct
                .args
                .get(run.clone())
                .is_some_and(|parts| (0..).zip(parts).all(|(index, &part)| source(part, index) == Some(vector)))
            {
                let (before, after) = (&construct.args[..run.start], &construct.args[run.end..]);
                construct.args = [before, &[vector], after].concat().into();
            }
        }
        start += 1;
    }
    let is_constant = construct.args.iter().all(|&part| b.bits(part).is_some());
    if construct.args.len() == 1 || is_constant {
        Rewrite::Replace(b.construct(construct.ty, &construct.args))
    } else {
        Rewrite::Keep
    }
}

fn uses(module: &Module) -> Table<Uses> {
    let producers = module.producers();
    let mut all = module.table(Uses::default());
    for function in &module.functions {
        for block in &function.blocks {
            for inst in &block.insts {
                let (pointer, stored) = match inst.view() {
                    View::Load { pointer } => (pointer, None),
                    View::Store { pointer, value } => (pointer, Some(value)),
                    View::Call { arguments, .. } => {
                        for &argument in arguments {
                            all[argument].is_variable = true;
                        }
                        continue;
                    }
                    _ => continue,
                };
                let (variable, indices) = producers.path(pointer);
                let uses = &mut all[variable];
                if let Some(value) = stored {
                    uses.is_variable |= uses.is_used || !indices.is_empty();
                    (uses.value, uses.stored_in) = (Some(value), Some(block.label));
                    uses.is_buffer_copy = is_aggregate(module, value)
                        && producers.get(value).is_some_and(|load| matches!(load.op, Op::Load))
                        && module.as_global(producers.root(value)).is_some_and(Global::is_immutable);
                }
                uses.is_used = true;
                uses.is_read_elsewhere |=
                    uses.stored_in != Some(block.label) && uses.stored_in != Some(function.blocks[0].label);
                uses.is_indexed |= indices.iter().any(|&index| module.bits(index).is_none());
            }
        }
    }
    all
}

fn is_aggregate(module: &Module, value: ValueId) -> bool {
    matches!(module.kind(value), Type::Array { .. } | Type::Struct(_))
}

fn is_table(module: &Module, constant: ValueId) -> bool {
    let ty = module.type_of(constant);
    let is_worth_it = match (module.ty(ty), module.ty(module.innermost(ty))) {
        (Type::Array { .. }, Type::Numeric(..)) => true,
        (Type::Array { .. }, _) => module.part_count(ty) > Some(MAX_COPIED_ELEMENTS),
        _ => false,
    };
    // Not every target can spell an infinity at module scope.
    is_worth_it && module.is_finite(constant)
}

/// A constant array that is indexed where it lies, instead of being copied first.
fn table(module: &mut Module, variable: ValueId, value: ValueId) -> ValueId {
    let global = Global {
        initializer: Some(value),
        read_only: true,
        ..Global::new(StorageClass::Private, module.type_of(value))
    };
    module.add_global(Some(module.name(variable).cloned().unwrap_or_else(|| "table".into())), global)
}

/// Where an array or struct was loaded from, if that cannot have changed since.
fn immutable_source(b: &Builder<'_>, value: ValueId) -> Option<ValueId> {
    let View::Load { pointer } = b.producer(value)?.view() else { return None };
    if is_aggregate(b, value) && b.as_global(b.root(pointer))?.is_immutable() { Some(pointer) } else { None }
}

/// A part of a value, straight from its buffer if possible, so that the whole need not be loaded.
fn read_part(b: &mut Builder<'_>, value: ValueId, indices: &[ValueId]) -> ValueId {
    match immutable_source(b, value).filter(|_| !indices.is_empty()) {
        Some(pointer) => {
            let part = b.chain(pointer, indices);
            b.load(part)
        }
        None => b.index_value(value, indices),
    }
}
