//! Reshapes memory so that the target's own rules put every byte where the source declared it.
//!
//! ```text
//! before: layout(std140) uniform B { float w[4]; };   x = w[i];
//! after:  struct Padded { size(16) float value; };   uniform B { Padded w[4]; };   x = w[i].value;
//! ```
//!
//! Values get the types that are natural on the target. Each buffer gets a storage type, which is
//! that natural type wherever it fits, and loads and stores convert between the two.

mod access;
mod paths;
mod plan;
mod words;

use rustc_hash::FxHashMap;

use self::access::Place;
use self::paths::Accesses;
use self::plan::{Plan, Planner};
use super::{Context, Result};
use crate::compiler::ir::{
    Builder, Inst, Member, Module, Name, Op, Qualifier, Rewrite, StorageClass, Struct, Table, Type, TypeId, ValueId,
    View,
};
use crate::compiler::lists::{CollectVec, sort};
use crate::compiler::{model, reflect};
use crate::layout::{Major, Rule, Scalar};

/// The alignment of the start of a buffer, as far as any type cares.
const START_ALIGN: u32 = 32;

pub(crate) struct Config {
    /// Memory that is used atomically needs a type that says so.
    pub has_atomic_types: bool,
    /// A vector can have the alignment of one component.
    pub has_packed_vectors: bool,
    /// Storing a struct or a vector of three may also write the padding in and after it.
    pub stores_may_write_padding: bool,
    /// Workgroup memory can hold a boolean. If not, it holds a byte in its place.
    pub has_workgroup_booleans: bool,
    pub uniforms: BlockRules,
    pub push_constants: BlockRules,
}

/// What a kind of buffer demands of its type, beyond the target's layout rule.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum BlockRules {
    Natural,
    /// Arrays, their elements and structs start at multiples of 16 bytes.
    AlignedTo16,
    WithoutArrays,
}

enum Storage {
    Shaped(Plan),
    /// The only member of a struct.
    Wrapped(Plan),
    /// The last resort for a uniform buffer: this declared type, read from an array of words.
    Words(TypeId),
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
    id: ValueId,
    declared: TypeId,
    size: u32,
    /// What its start is known to be a multiple of.
    align: u32,
}

pub(crate) fn run(module: &mut Module, context: &Context<'_>, config: &Config) -> Result {
    let accesses = Accesses::of(module, config);
    let roots = roots(module, context, config, &accesses)?;
    let natural = module.retype(|module, ty| natural_type(module, context.capabilities.layout_rule, ty));
    let mut converted = FxHashMap::default();
    for mut root in roots {
        // Workgroup memory declares no layout.
        if module.class_of(root.id) == Some(StorageClass::Workgroup) {
            root.declared = natural[root.declared];
        }
        let no_accesses = Accesses::default();
        let accesses = accesses.get(&root.id).unwrap_or(&no_accesses);
        if let Some(conversion) = reshape(module, context, config, &root, &natural, accesses)? {
            converted.insert(root.id, conversion);
        }
    }
    if converted.is_empty() && module.find(|inst| matches!(inst.op, Op::CopyLogical | Op::AtomicLoad)).is_none() {
        return Ok(());
    }
    let mut chains = FxHashMap::default();
    module.rewrite(|b, inst| Ok(rewrite(b, inst, &converted, &mut chains, &natural)))
}

fn roots(
    module: &Module,
    context: &Context<'_>,
    config: &Config,
    accesses: &FxHashMap<ValueId, Accesses>,
) -> Result<Vec<Root>> {
    let room = |ty: &model::Type, size: u32| if ty.runtime_stride().is_some() { u32::MAX } else { size };
    let mut roots = Vec::new();
    for &id in &module.globals {
        let global = module.global(id);
        if global.is_buffer() && global.resource.is_some() {
            let (block, size) = reflect::block_type(module, context.facts, id)?;
            // The host may bind as little as the language allows, which for a bare `vec3` is 12 bytes.
            let size = global.min_size.map_or(size, |least| least.min(size));
            roots.push(Root { id, declared: global.ty, size: room(&block, size), align: START_ALIGN });
        } else if global.class == StorageClass::Workgroup {
            let is_boolean = |ty: Type| matches!(ty, Type::Numeric(Scalar::Bool, _));
            if accesses.contains_key(&id)
                || !config.has_workgroup_booleans && module.contains_type(global.ty, is_boolean)
            {
                roots.push(Root { id, declared: global.ty, size: u32::MAX, align: START_ALIGN });
            }
        }
    }
    let mut followed = Vec::new();
    module.visit(|inst| {
        if matches!(inst.op, Op::ConvertUToPtr) {
            followed.push(inst);
        }
    });
    for inst in followed {
        let declared = module.pointee(inst.result());
        let (ty, align) = reflect::addressed_type(module, declared, inst.line)?;
        roots.push(Root { id: inst.result(), declared, size: room(&ty, ty.size()), align });
    }
    sort(&mut roots);
    Ok(roots)
}

/// Gives a root its storage type. `None` if that is the natural one.
fn reshape(
    module: &mut Module,
    context: &Context<'_>,
    config: &Config,
    root: &Root,
    natural: &Table<TypeId>,
    accesses: &Accesses,
) -> Result<Option<Converted>> {
    let class = module.class_of(root.id).expect("a root is a pointer");
    let is_uniform = matches!(class, StorageClass::Uniform | StorageClass::PushConstant);
    let block_rules = match class {
        StorageClass::Uniform => config.uniforms,
        StorageClass::PushConstant => config.push_constants,
        _ => BlockRules::Natural,
    };
    let is_array =
        (is_uniform || class == StorageClass::StorageBuffer) && module.innermost(root.declared) != root.declared;
    let block = if is_array { module.innermost(root.declared) } else { root.declared };
    let rule = context.capabilities.layout_rule;
    let mut planner = Planner { module, natural, rule, config, block_rules, accesses, path: Vec::new() };
    let (stored, qualifier, storage) = match planner.plan(block, root.size, root.align) {
        Some(plan) if plan.is_natural() && !is_array => return Ok(None),
        // Only a variable or a member can have a qualifier.
        Some(plan) if plan.qualifier != Qualifier::Plain && class == StorageClass::PhysicalStorageBuffer => {
            (planner.wrapper(&plan, None), Qualifier::Plain, Storage::Wrapped(plan))
        }
        Some(plan) => (plan.storage, plan.qualifier, Storage::Shaped(plan)),
        None if is_uniform && block_rules != BlockRules::WithoutArrays && words::can_read(module, block) => {
            (words::storage_type(module, block, root.size), Qualifier::Plain, Storage::Words(block))
        }
        None => {
            let feature = "a block with a member in the tail padding of another";
            return context.refuse(
                module,
                module.declaration_line(root.id),
                feature,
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
fn natural_type(module: &mut Module, rule: Rule, ty: TypeId) -> TypeId {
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
            let members = module.members(ty).iter().map(place).collect_vec();
            module.intern_struct(Struct::new(module.structure(ty).name.clone(), members))
        }
        _ => ty,
    }
}

fn placed_member(module: &Module, rule: Rule, name: Name, ty: TypeId, offset: u32) -> Member {
    let matrix_stride = match module.ty(module.innermost(ty)) {
        Type::Matrix { scalar, columns, rows } => Some(rule.matrix_stride(scalar, columns, rows, Major::Column)),
        _ => None,
    };
    Member { offset: Some(offset), matrix_stride, ..Member::new(name, ty) }
}

/// `chains` has the variable and indices of each access chain into converted memory, which are removed.
fn rewrite(
    b: &mut Builder<'_>,
    inst: &mut Inst,
    converted: &FxHashMap<ValueId, Converted>,
    chains: &mut FxHashMap<ValueId, (ValueId, Vec<ValueId>)>,
    natural: &Table<TypeId>,
) -> Rewrite {
    match inst.view() {
        View::AccessChain { base, indices } if converted.contains_key(&base) => {
            chains.insert(inst.result(), (base, indices.to_vec()));
            return Rewrite::Remove;
        }
        _ if matches!(inst.op, Op::CopyLogical) => {
            let [original] = inst.operands();
            return Rewrite::Replace(access::convert(b, original, inst.ty));
        }
        _ if matches!(inst.op, Op::ConvertUToPtr) => inst.ty = b.type_of(inst.result()),
        _ => {}
    }
    let Some(pointer) = inst.pointer() else { return Rewrite::Keep };
    let (variable, indices) = chains.get(&pointer).map_or((pointer, &[][..]), |(base, indices)| (*base, indices));
    // Nothing changes a read-only buffer, so it needs no atomic type.
    if matches!(inst.op, Op::AtomicLoad) && b.as_global(b.root(variable)).is_some_and(|global| global.read_only) {
        (inst.op, inst.args) = (Op::Load, [pointer].into());
    }
    let Some(Converted { storage, is_array }) = converted.get(&variable) else { return Rewrite::Keep };
    let (element, indices) = indices.split_at(usize::from(*is_array).min(indices.len()));
    let mut place = Place { variable, indices: element.to_vec() };
    let plan = match storage {
        Storage::Words(block) => return Rewrite::Replace(words::load(b, &place, *block, indices, natural)),
        Storage::Shaped(plan) => plan,
        Storage::Wrapped(plan) => {
            place.indices.push(b.uint(0));
            plan
        }
    };
    match inst.view() {
        View::Load { .. } => Rewrite::Replace(access::load(b, plan, place, indices)),
        View::Store { value, .. } => {
            access::store(b, plan, place, indices, value);
            Rewrite::Remove
        }
        _ => {
            let (reached, place, rest) = access::descend(b, plan, place, indices);
            inst.set_pointer(place.pointer(b, rest));
            if let View::ArrayLength { member, .. } = inst.view() {
                inst.literals = [reached.stored_index(member)].into();
            }
            Rewrite::Keep
        }
    }
}
