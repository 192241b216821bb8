//! Removes needless copies: variables that only name a value, and whole loads made to get one part.

use rustc_hash::FxHashMap;

use super::Result;
use crate::compiler::ir::{
    Builder, Constant, Global, Id, Inst, Module, NONE, Op, Rewrite, StorageClass, Type, float_value,
};

/// How a local variable is used.
#[derive(Clone, Copy, Default)]
struct Uses {
    /// The value of its only store, if that writes all of it and comes before every other use.
    value: Id,
    stored_in: Id,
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
    let uses = uses(module);
    let mut values = vec![NONE; module.bound()];
    let mut tables = FxHashMap::default();
    for variable in module.functions.iter().flat_map(|function| function.variables.clone()).collect::<Vec<Id>>() {
        let Uses { value, is_variable, is_read_elsewhere, is_indexed, is_buffer_copy, .. } = uses[variable as usize];
        let is_plain = module.as_constant(value).is_some() && !module.is_specializable(value);
        if is_variable || value == NONE {
            continue;
        }
        let is_named_constant = is_plain && module.name(variable).is_some();
        if is_plain && is_indexed && is_table(module, value) {
            values[variable as usize] = *tables.entry(value).or_insert_with(|| table(module, variable, value));
        } else if (!is_indexed || is_buffer_copy) && !is_read_elsewhere && !is_named_constant {
            values[variable as usize] = value;
        }
    }
    let mut chains: FxHashMap<Id, Vec<Id>> = FxHashMap::default();
    let is_replaced = |values: &[Id], id: Id| values.get(id as usize).is_some_and(|&value| value != NONE);
    module.rewrite(|b, inst| {
        Ok(match inst.op {
            Op::Store if is_replaced(&values, inst.args[0]) => {
                if b.as_global(values[inst.args[0] as usize]).is_none() {
                    values[inst.args[0] as usize] = inst.args[1];
                    b.inherit_name(inst.args[1], inst.args[0]);
                }
                Rewrite::Remove
            }
            Op::AccessChain if is_replaced(&values, inst.args[0]) => {
                chains.insert(inst.id, std::mem::take(&mut inst.args));
                Rewrite::Remove
            }
            Op::Load
                if is_replaced(&values, inst.args[0]) || !chains.is_empty() && chains.contains_key(&inst.args[0]) =>
            {
                let chain = chains.get(&inst.args[0]).unwrap_or(&inst.args);
                let value = values[chain[0] as usize];
                Rewrite::Replace(if b.as_global(value).is_some() {
                    let pointer = b.chain(value, &chain[1..]);
                    b.load(pointer)
                } else {
                    read_part(b, value, &chain[1..])
                })
            }
            Op::CompositeExtract if immutable_source(b, inst.args[0]).is_some() => {
                let indices: Vec<Id> = inst.literals.iter().map(|&index| b.uint(index)).collect();
                Rewrite::Replace(read_part(b, inst.args[0], &indices))
            }
            Op::CompositeConstruct if matches!(b.ty(inst.ty), Type::Numeric(..)) => rejoin_vectors(b, inst),
            _ => Rewrite::Keep,
        })
    })
}

/// Compilers spell `vec4(v, 1.0)` with each component of `v` by itself, and some constants as instructions.
fn rejoin_vectors(b: &mut Builder<'_>, construct: &mut Inst) -> Rewrite {
    let source = |part: Id, index: u32| {
        let extract =
            b.producer(part).filter(|inst| matches!(inst.op, Op::CompositeExtract) && inst.literals == [index])?;
        matches!(b.kind(extract.args[0]), Type::Numeric(..)).then_some(extract.args[0])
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
                construct.args.splice(run, [vector]);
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

fn uses(module: &Module) -> Vec<Uses> {
    let producers = module.producers();
    let mut all = vec![Uses::default(); module.bound()];
    for function in &module.functions {
        for block in &function.blocks {
            for inst in &block.insts {
                match inst.op {
                    Op::FunctionCall => inst.args.iter().for_each(|&arg| all[arg as usize].is_variable = true),
                    Op::Store | Op::Load => {
                        let (variable, indices) = producers.path(inst.args[0]);
                        let uses = &mut all[variable as usize];
                        if matches!(inst.op, Op::Store) {
                            uses.is_variable |= uses.is_used || !indices.is_empty();
                            (uses.value, uses.stored_in) = (inst.args[1], block.label);
                            uses.is_buffer_copy = is_aggregate(module, uses.value)
                                && producers.get(uses.value).is_some_and(|load| matches!(load.op, Op::Load))
                                && module.as_global(producers.root(uses.value)).is_some_and(Global::is_immutable);
                        }
                        uses.is_used = true;
                        uses.is_read_elsewhere |=
                            uses.stored_in != block.label && uses.stored_in != function.blocks[0].label;
                        uses.is_indexed |= indices.iter().any(|&index| module.bits(index).is_none());
                    }
                    _ => {}
                }
            }
        }
    }
    all
}

fn is_aggregate(module: &Module, value: Id) -> bool {
    matches!(module.kind(value), Type::Array { .. } | Type::Struct(_))
}

/// WGSL cannot spell an infinity at module scope.
fn is_finite(module: &Module, constant: Id) -> bool {
    match (module.as_constant(constant), module.kind(constant)) {
        (Some(Constant::Composite(parts)), _) => parts.chunk_by(Id::eq).all(|run| is_finite(module, run[0])),
        (Some(&Constant::Scalar(bits)), Type::Numeric(scalar, _)) => {
            !scalar.is_float() || float_value(scalar, bits).is_finite()
        }
        _ => true,
    }
}

fn is_table(module: &Module, constant: Id) -> bool {
    let ty = module.type_of(constant);
    matches!((module.ty(ty), module.ty(module.innermost(ty))), (Type::Array { .. }, Type::Numeric(..)))
        && is_finite(module, constant)
}

/// A constant array that is indexed where it lies, instead of being copied first.
fn table(module: &mut Module, variable: Id, value: Id) -> Id {
    let global = Global {
        initializer: Some(value),
        read_only: true,
        ..Global::new(StorageClass::Private, module.type_of(value))
    };
    module.add_global(Some(module.name(variable).cloned().unwrap_or_else(|| "table".into())), global)
}

/// Where an array or struct was loaded from, if that cannot have changed since.
fn immutable_source(b: &Builder<'_>, value: Id) -> Option<Id> {
    let pointer = b.producer(value).filter(|load| is_aggregate(b, value) && load.op == Op::Load)?.args[0];
    b.as_global(b.root(pointer))?.is_immutable().then_some(pointer)
}

/// A part of a value, straight from its buffer if possible, so that the whole need not be loaded.
fn read_part(b: &mut Builder<'_>, value: Id, indices: &[Id]) -> Id {
    match immutable_source(b, value).filter(|_| !indices.is_empty()) {
        Some(pointer) => {
            let part = b.chain(pointer, indices);
            b.load(part)
        }
        None => b.index_value(value, indices),
    }
}
