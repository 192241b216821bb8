//! Reshapes memory so that the target's own rules put every byte where the source declared it.
//!
//! Values get the types that are natural on the target. Each buffer gets a storage type, which is
//! that natural type wherever it fits, and loads and stores convert between the two.

mod access;
mod plan;
mod words;

use rustc_hash::FxHashMap;

use self::access::Place;
use self::plan::{Plan, Planner};
use super::{Context, Result};
use crate::compiler::ir::{
    Builder, Id, Inst, Member, Module, Name, Op, Qualifier, Rewrite, StorageClass, Struct, Type,
};
use crate::compiler::{model, reflect};
use crate::layout::{Major, Rule, Scalar};

/// The alignment of the start of a buffer, as far as any type cares.
const START_ALIGN: u32 = 32;
/// The most that any device takes.
const MAX_IMMEDIATE_BYTES: u32 = 4096;

enum Storage {
    Shaped(Plan),
    /// The only member of a struct.
    Wrapped(Plan),
    /// The last resort for a uniform buffer: this declared type, read from an array of words.
    Words(Id),
}

/// A variable whose accesses need converting.
struct Converted {
    storage: Storage,
    /// It is an array of buffers, so its first index picks the buffer.
    is_array: bool,
}

/// Memory whose bytes must stay put: a variable, or what a device address leads to.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Root {
    id: Id,
    declared: Id,
    size: u32,
    /// What its start is known to be a multiple of.
    align: u32,
}

pub(super) fn run(module: &mut Module, context: &Context<'_>) -> Result {
    let atomics = atomic_paths(module);
    let roots = roots(module, context, &atomics)?;
    let natural = module.retype(|module, ty| natural_type(module, context.target.layout_rule(), ty));
    let mut converted = FxHashMap::default();
    for mut root in roots {
        // Workgroup memory declares no layout.
        if module.class_of(root.id) == Some(StorageClass::Workgroup) {
            root.declared = natural[root.declared as usize];
        }
        let atomics = atomics.get(&root.id).map_or(&[][..], Vec::as_slice);
        converted.extend(reshape(module, context, &root, &natural, atomics)?.map(|how| (root.id, how)));
    }
    if converted.is_empty() && module.find(|inst| matches!(inst.op, Op::CopyLogical | Op::AtomicLoad)).is_none() {
        return Ok(());
    }
    let mut chains = FxHashMap::default();
    module.rewrite(|b, inst| Ok(rewrite(b, inst, &converted, &mut chains, &natural)))
}

fn roots(module: &Module, context: &Context<'_>, atomics: &FxHashMap<Id, Vec<Vec<u32>>>) -> Result<Vec<Root>> {
    let room = |ty: &model::Type, size: u32| if ty.runtime_stride().is_some() { u32::MAX } else { size };
    let mut roots = Vec::new();
    for &id in &module.globals {
        let global = module.global(id);
        if global.is_buffer() && global.resource.is_some() {
            let (block, size) = reflect::block_type(module, context.facts, id)?;
            roots.push(Root { id, declared: global.ty, size: room(&block, size), align: START_ALIGN });
        } else if global.class == StorageClass::Workgroup && atomics.contains_key(&id) {
            roots.push(Root { id, declared: global.ty, size: u32::MAX, align: START_ALIGN });
        }
    }
    let mut followed = Vec::new();
    module.visit(|inst| followed.extend(Some(inst).filter(|inst| matches!(inst.op, Op::ConvertUToPtr))));
    for inst in followed {
        let declared = module.pointee(inst.id);
        let (ty, align) = reflect::addressed_type(module, declared, inst.line)?;
        roots.push(Root { id: inst.id, declared, size: room(&ty, ty.size()), align });
    }
    roots.sort_unstable();
    Ok(roots)
}

/// Gives a root its storage type. `None` if that is the natural one.
fn reshape(
    module: &mut Module,
    context: &Context<'_>,
    root: &Root,
    natural: &[Id],
    atomics: &[Vec<u32>],
) -> Result<Option<Converted>> {
    let class = module.class_of(root.id).expect("a root is a pointer");
    let refuse =
        |module: &Module, feature: &str, help| context.refuse(module, module.declaration_line(root.id), feature, help);
    let is_uniform = matches!(class, StorageClass::Uniform | StorageClass::PushConstant);
    let is_wgsl_immediate = class == StorageClass::PushConstant && context.is_wgsl() && context.options.immediates;
    if is_wgsl_immediate && root.size > MAX_IMMEDIATE_BYTES {
        let feature = format!("a block of immediates larger than {MAX_IMMEDIATE_BYTES} bytes");
        return refuse(module, &feature, "use a uniform buffer");
    }
    let mut is_half =
        |ty| matches!(ty, Type::Numeric(Scalar::F16, _) | Type::Matrix { scalar: Scalar::F16, .. }).then_some(());
    if is_wgsl_immediate && module.find_in_type(root.declared, &mut is_half).is_some() {
        return refuse(module, "a 16-bit float among immediates", "use `float`, or leave the setting `immediates` off");
    }
    let is_array =
        (is_uniform || class == StorageClass::StorageBuffer) && module.innermost(root.declared) != root.declared;
    let block = if is_array { module.innermost(root.declared) } else { root.declared };
    let mut planner = Planner {
        module,
        natural,
        rule: context.target.layout_rule(),
        is_wgsl_uniform: is_uniform && context.is_wgsl() && !is_wgsl_immediate,
        is_wgsl_immediate,
        atomics,
        path: Vec::new(),
    };
    let (stored, qualifier, storage) = match planner.plan(block, root.size, root.align) {
        Some(plan) if plan.is_natural() && !is_array => return Ok(None),
        // Only a variable or a member can have a qualifier.
        Some(plan) if plan.qualifier != Qualifier::Plain && class == StorageClass::PhysicalStorageBuffer => {
            (planner.wrapper(&plan, None), Qualifier::Plain, Storage::Wrapped(plan))
        }
        Some(plan) => (plan.storage, plan.qualifier, Storage::Shaped(plan)),
        None if is_uniform && !is_wgsl_immediate && words::can_read(module, block) => {
            (words::storage_type(module, block, root.size), Qualifier::Plain, Storage::Words(block))
        }
        None => {
            return refuse(
                module,
                "a block with a member in the tail padding of another",
                "use the std430 or scalar layout",
            );
        }
    };
    let stored = match module.ty(root.declared) {
        Type::Array { len, .. } if is_array => module.intern(Type::Array { element: stored, len, stride: None }),
        _ => stored,
    };
    let pointer = module.pointer(class, stored);
    module.set_type_of(root.id, pointer);
    module.edit_global(root.id, |global| (global.ty, global.qualifier) = (stored, qualifier));
    Ok(Some(Converted { storage, is_array }))
}

/// The same type with the layout that the target gives it unasked. Its parts have theirs already.
fn natural_type(module: &mut Module, rule: Rule, ty: Id) -> Id {
    match module.ty(ty) {
        Type::Array { element, len, .. } if !module.is_handle(element) => {
            let stride = Some(rule.array_stride(module.layout(rule, element, Qualifier::Plain)));
            module.intern(Type::Array { element, len, stride })
        }
        Type::Struct(_) => {
            let mut layout = rule.structure();
            let place = |member: &Member| {
                let offset = layout.push(module.layout(rule, member.ty, Qualifier::Plain));
                placed_member(module, rule, member.name.clone(), member.ty, offset)
            };
            let members = module.members(ty).iter().map(place).collect();
            module.intern_struct(Struct::new(module.structure(ty).name.clone(), members))
        }
        _ => ty,
    }
}

fn placed_member(module: &Module, rule: Rule, name: Name, ty: Id, offset: u32) -> Member {
    let matrix_stride = match module.ty(module.innermost(ty)) {
        Type::Matrix { scalar, columns, rows } => Some(rule.matrix_stride(scalar, columns, rows, Major::Column)),
        _ => None,
    };
    Member { offset: Some(offset), matrix_stride, ..Member::new(name, ty) }
}

/// For each variable, the struct members that lead to something that is used atomically.
fn atomic_paths(module: &Module) -> FxHashMap<Id, Vec<Vec<u32>>> {
    let mut paths: FxHashMap<Id, Vec<Vec<u32>>> = FxHashMap::default();
    if module.find(Inst::is_atomic).is_none() {
        return paths;
    }
    let producers = module.producers();
    module.visit(|inst| {
        let Some((variable, indices)) = inst.is_atomic().then(|| producers.path(inst.args[0])) else { return };
        if module.as_global(variable).is_none_or(|global| !global.read_only || inst.op != Op::AtomicLoad) {
            let (mut ty, mut path) = (module.pointee(variable), Vec::new());
            for &index in indices {
                path.extend(module.index(index).filter(|_| matches!(module.ty(ty), Type::Struct(_))));
                ty = module.indexed(ty, index);
            }
            paths.entry(variable).or_default().push(path);
        }
    });
    paths
}

fn rewrite(
    b: &mut Builder<'_>,
    inst: &mut Inst,
    converted: &FxHashMap<Id, Converted>,
    chains: &mut FxHashMap<Id, Vec<Id>>,
    natural: &[Id],
) -> Rewrite {
    if inst.op == Op::CopyLogical {
        return Rewrite::Replace(access::convert(b, inst.args[0], inst.ty));
    }
    if inst.op == Op::ConvertUToPtr {
        inst.ty = b.type_of(inst.id);
    }
    if !(matches!(inst.op, Op::AccessChain | Op::Load | Op::Store | Op::ArrayLength) || inst.is_atomic()) {
        return Rewrite::Keep;
    }
    let path = chains.get(&inst.args[0]).map_or(&inst.args[..1], Vec::as_slice);
    if inst.op == Op::AtomicLoad && b.as_global(b.root(path[0])).is_some_and(|global| global.read_only) {
        inst.op = Op::Load;
        inst.args.truncate(1);
        return rewrite(b, inst, converted, chains, natural);
    }
    let Some(Converted { storage, is_array }) = converted.get(&path[0]) else { return Rewrite::Keep };
    if inst.op == Op::AccessChain {
        chains.insert(inst.id, std::mem::take(&mut inst.args));
        return Rewrite::Remove;
    }
    let (start, indices) = path.split_at((1 + usize::from(*is_array)).min(path.len()));
    let (mut place, indices) = (Place(start.to_vec()), indices.to_vec());
    let plan = match storage {
        Storage::Words(block) => return Rewrite::Replace(words::load(b, &place, *block, &indices, natural)),
        Storage::Shaped(plan) => plan,
        Storage::Wrapped(plan) => {
            place.0.push(b.uint(0));
            plan
        }
    };
    match inst.op {
        Op::Load => return Rewrite::Replace(access::load(b, plan, place, &indices)),
        Op::Store => {
            access::store(b, plan, place, &indices, inst.args[1]);
            return Rewrite::Remove;
        }
        _ => {
            let (reached, place, rest) = access::descend(b, plan, place, &indices);
            inst.args[0] = place.pointer(b, rest);
            inst.literals.iter_mut().for_each(|member| *member = reached.stored_index(*member));
        }
    }
    Rewrite::Keep
}
