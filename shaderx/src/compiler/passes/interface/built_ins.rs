//! The plain variable of a built-in, in the type that the targets give it.

use super::{Context, Result};
use crate::compiler::ir::{BuiltIn, EntryPoint, Global, Inst, Io, Line, Module, StorageClass, Type, TypeId, View};
use crate::compiler::model::Stage;
use crate::compiler::passes::capabilities::{self, BuiltInUse, Feature};
use crate::compiler::reflect::Leaf;
use crate::layout::Scalar;

const MAX_CLIP_DISTANCES: u32 = 8;

/// The variable and its name, for a built-in that is used at `line`. `None` if the target does without one.
pub(super) fn plain(
    module: &mut Module,
    context: &Context<'_>,
    entry: &EntryPoint,
    leaf: &Leaf,
    built_in: BuiltIn,
    line: Line,
) -> Result<Option<(String, Global)>> {
    // The depth test has run by then, and has stored the interpolated depth.
    if built_in == BuiltIn::FragDepth && entry.early_fragment_tests {
        return Ok(None);
    }
    let (stage, class) = (entry.stage, module.global(leaf.variable).class);
    let name = (context.capabilities.built_in_name)(BuiltInUse { stage, class, built_in });
    let (Some(name), Some(shape)) = (name, capabilities::built_in_type(built_in)) else {
        let store = first_store_other_than_one(module, leaf);
        let can_do_without = match built_in {
            // Reading it becomes an instruction.
            BuiltIn::HelperInvocation => stage == Stage::Fragment && context.supports(Feature::HelperInvocationQuery),
            // It reads as zero: the targets have no groups of devices.
            BuiltIn::DeviceIndex => true,
            BuiltIn::PointSize => context.options.drop_point_size || store.is_none(),
            _ => false,
        };
        if can_do_without {
            return Ok(None);
        }
        let (feature, help) = capabilities::describe_built_in(built_in);
        return context.refuse(module, store.unwrap_or(line), &feature, help);
    };
    let Some(ty) = plain_type(module, leaf.ty, built_in, class, shape) else {
        return Err(module.invalid(line, format_args!("the built-in {built_in:?} has a wrong type")));
    };
    let invariant = leaf.io.invariant && built_in == BuiltIn::Position;
    let io = Io { built_in: Some(built_in), invariant, ..Io::default() };
    // GLSL's own names are no better than the target's.
    let own_name = module.name(leaf.variable).filter(|own| leaf.path.is_empty() && !own.starts_with("gl_"));
    Ok(Some((own_name.map_or(name, |own| own).to_owned(), Global { io, ..Global::new(class, ty) })))
}

/// The declared type may differ in its sign, and an input's may be narrower.
fn plain_type(
    module: &mut Module,
    declared: TypeId,
    built_in: BuiltIn,
    class: StorageClass,
    (scalar, len): (Scalar, u32),
) -> Option<TypeId> {
    match (module.ty(declared), matches!(built_in, BuiltIn::ClipDistance | BuiltIn::CullDistance)) {
        (Type::Array { element, .. }, true) => {
            let fits = element == module.scalar(scalar) && module.part_count(declared) <= Some(MAX_CLIP_DISTANCES);
            fits.then_some(declared)
        }
        (Type::Numeric(own, own_len), false) => {
            let is_alike = own == scalar || own.is_integer() && own.to_integer(false) == scalar;
            let fits = is_alike && (own_len == len || own_len < len && class == StorageClass::Input);
            fits.then(|| module.vector(scalar, len))
        }
        _ => None,
    }
}

/// The first store that may give a leaf another value than the float 1.
fn first_store_other_than_one(module: &Module, leaf: &Leaf) -> Option<Line> {
    let producers = module.producers();
    let may_differ = |inst: &Inst| {
        let View::Store { pointer, value } = inst.view() else { return false };
        let (variable, indices) = producers.path(pointer);
        let overlaps =
            leaf.path.iter().zip(indices).all(|(&step, &index)| module.index(index).is_none_or(|index| index == step));
        variable == leaf.variable && overlaps && module.bits(value) != Some(1_f32.to_bits().into())
    };
    module.find(may_differ).map(|inst| inst.line)
}
