//! Refuses code that is larger in some way than WGSL promises to take.
//!
//! Safari holds a shader to each of the standard's limits. Native wgpu has only some of them, so its
//! dialect lifts the others.

use super::Printer;
use crate::compiler::WgslDialect;
use crate::compiler::ir::{Global, Length, Module, Qualifier, StorageClass, Type, TypeId, ValueId};
use crate::compiler::lists::CollectVec;
use crate::compiler::targets::wgsl::capabilities::{MAX_ARRAY_CONSTRUCTOR, MAX_PARAMETERS, MAX_VALUE_BYTES};
use crate::layout::Rule;

/// Of one function's variables together, and of one entry point's private variables.
const MAX_VARIABLE_BYTES: u64 = 8192;
const MAX_MEMBERS: usize = 1023;
const MAX_TYPE_DEPTH: u32 = 15;
/// Tint's limit for an array that is not in a storage buffer.
const MAX_ARRAY_LENGTH: u32 = 65535;

/// Refuses what only native wgpu takes, unless the code is for it.
fn refuse_for_browsers(p: &mut Printer<'_>, feature: &str, help: &str) {
    match p.context.options.wgsl_dialect {
        WgslDialect::Webgpu => p.refuse(feature, &format!("{help}, or set `wgsl-dialect = \"wgpu\"` for native wgpu")),
        WgslDialect::Wgpu => {}
    }
}

fn bytes(module: &Module, ty: TypeId) -> u64 {
    module.layout(Rule::WgslStorage, ty, Qualifier::Plain).size.into()
}

fn depth(module: &Module, ty: TypeId) -> u32 {
    match module.ty(ty) {
        Type::Numeric(_, 2..) => 1,
        Type::Matrix { .. } => 2,
        Type::Array { element, .. } => 1 + depth(module, element),
        Type::Struct(_) => 1 + module.members(ty).iter().map(|member| depth(module, member.ty)).max().unwrap_or(0),
        _ => 0,
    }
}

/// Checks the type of a variable or a value. Only a storage buffer may hold long arrays.
pub(super) fn check_type(p: &mut Printer<'_>, ty: TypeId, is_in_storage: bool) {
    let module = p.module;
    if !matches!(module.ty(ty), Type::Array { .. } | Type::Struct(_)) || !p.dialect.checked.insert((ty, is_in_storage))
    {
        return;
    }
    if depth(module, ty) > MAX_TYPE_DEPTH {
        refuse_for_browsers(p, &format!("a type nested more than {MAX_TYPE_DEPTH} deep"), "make it flatter");
    }
    if most_members(module, ty) > MAX_MEMBERS {
        refuse_for_browsers(p, &format!("a struct of more than {MAX_MEMBERS} members"), "use an array");
    }
    let is_long = |ty| matches!(ty, Type::Array { len: Length::Fixed(len), .. } if len > MAX_ARRAY_LENGTH);
    if !is_in_storage && module.contains_type(ty, is_long) {
        let feature = format!("an array of more than {MAX_ARRAY_LENGTH} elements outside a storage buffer");
        refuse_for_browsers(p, &feature, "keep it in a storage buffer, and access one element at a time");
    }
}

fn most_members(module: &Module, ty: TypeId) -> usize {
    let members = module.members(module.innermost(ty));
    members.iter().map(|member| most_members(module, member.ty)).fold(members.len(), usize::max)
}

/// Checks the type of what is loaded, built or named.
pub(super) fn check_value(p: &mut Printer<'_>, ty: TypeId) {
    if !matches!(p.module.ty(ty), Type::Array { .. } | Type::Struct(_)) {
        return;
    }
    check_type(p, ty, false);
    if bytes(p.module, ty) > MAX_VALUE_BYTES.into() {
        let feature = format!("a value of more than {MAX_VALUE_BYTES} bytes");
        refuse_for_browsers(p, &feature, "keep it in a buffer, and access one element at a time");
    }
}

/// Counts a variable of the current function.
pub(super) fn add_local(p: &mut Printer<'_>, ty: TypeId) {
    p.dialect.local_bytes += bytes(p.module, ty);
    if p.dialect.local_bytes > MAX_VARIABLE_BYTES {
        let feature = format!("a function with more than {MAX_VARIABLE_BYTES} bytes of variables");
        refuse_for_browsers(p, &feature, "keep large arrays in a buffer");
    }
}

pub(super) fn check_constructor(p: &mut Printer<'_>, ty: TypeId) {
    if matches!(p.module.ty(ty), Type::Array { len: Length::Fixed(len), .. } if len > MAX_ARRAY_CONSTRUCTOR) {
        p.refuse(&format!("an array made from more than {MAX_ARRAY_CONSTRUCTOR} values"), "put it in a buffer");
    }
}

pub(super) fn check_parameters(p: &mut Printer<'_>, count: usize) {
    if count > MAX_PARAMETERS {
        p.refuse(&format!("a function with more than {MAX_PARAMETERS} parameters"), "pass a struct or an array");
    }
}

/// Whether it is a table that never changes.
fn is_table(global: &Global) -> bool {
    global.class == StorageClass::Private && global.read_only && global.initializer.is_some()
}

/// Checks the private variables of each entry point. Returns the tables that must be constants for the
/// rest to fit. Otherwise they are variables, which naga does not copy at each use.
pub(super) fn constant_tables(p: &mut Printer<'_>) -> Vec<ValueId> {
    let module = p.module;
    let is_private = |&id: &ValueId| module.global(id).class == StorageClass::Private;
    let total = |variables: &[ValueId]| variables.iter().map(|&id| bytes(module, module.global(id).ty)).sum::<u64>();
    let all = module.globals.iter().copied().filter(is_private).collect_vec();
    let mut constants = Vec::new();
    if total(&all) <= MAX_VARIABLE_BYTES || p.context.options.wgsl_dialect == WgslDialect::Wgpu {
        return constants;
    }
    for entry in &module.entry_points {
        let is_used = module.used_from(entry.function);
        let used = all.iter().copied().filter(|&id| is_used[id]).collect_vec();
        if total(&used) <= MAX_VARIABLE_BYTES {
            continue;
        }
        let (tables, variables): (Vec<ValueId>, Vec<ValueId>) =
            used.into_iter().partition(|&id| is_table(module.global(id)));
        constants.extend(tables);
        if total(&variables) > MAX_VARIABLE_BYTES
            && let Some(&largest) = variables.iter().max_by_key(|&&id| total(&[id]))
        {
            p.line = module.declaration_line(largest);
            let feature = format!("more than {MAX_VARIABLE_BYTES} bytes of private variables");
            refuse_for_browsers(p, &feature, "keep large arrays in a buffer");
        }
    }
    constants
}
