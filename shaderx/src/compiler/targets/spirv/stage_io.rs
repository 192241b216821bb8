//! Gives the plain inputs and outputs the forms that Vulkan asks for.
//!
//! ```text
//! before: out uint sample_mask;      location 0: vec2 uv_0, uv_1, uv_2;
//! after:  out uint sample_mask[1];   location 0: pervertexEXT vec2 uv[3];
//! ```
//!
//! A vertex stage also gets a point size of 1 if it writes none, since Vulkan draws no points without one.

use rustc_hash::FxHashMap;

use crate::compiler::ir::{
    BuiltIn, Global, Interpolation, Io, Length, Module, Op, Rewrite, StorageClass, Type, ValueId,
};
use crate::compiler::model::Stage;
use crate::compiler::passes::{Context, Result};
use crate::layout::Scalar;

pub(super) fn run(module: &mut Module, context: &Context<'_>) -> Result {
    make_arrays(module)?;
    if !context.interface.has_stage_chain() {
        add_point_sizes(module)?;
    }
    for entry in module.entry_points.clone() {
        for variable in entry.interface {
            let Global { class, ty, .. } = *module.global(variable);
            let is_integer = matches!(module.ty(module.innermost(ty)), Type::Numeric(it, _) if it.is_integer());
            // Built-ins too.
            if entry.stage == Stage::Fragment && class == StorageClass::Input && is_integer {
                module.edit_global(variable, |global| global.io.interpolation.flat = !global.io.is_per_vertex);
            }
        }
    }
    Ok(())
}

fn make_arrays(module: &mut Module) -> Result {
    // For each variable that becomes an element, its array and its index.
    let mut elements: FxHashMap<ValueId, (ValueId, u32)> = FxHashMap::default();
    let mut by_location = FxHashMap::default();
    for variable in module.globals.clone() {
        let Global { ty, ref io, .. } = *module.global(variable);
        if io.built_in == Some(BuiltIn::SampleMask) {
            let io = io.clone();
            elements.insert(variable, (add_array(module, variable, 1, io), 0));
        } else if let Some(vertex) = io.vertex {
            let io = Io { is_per_vertex: true, vertex: None, interpolation: Interpolation::default(), ..io.clone() };
            let array = *by_location.entry((io.location, ty)).or_insert_with(|| add_array(module, variable, 3, io));
            elements.insert(variable, (array, vertex));
        }
    }
    if elements.is_empty() {
        return Ok(());
    }
    for entry in &mut module.entry_points {
        for variable in &mut entry.interface {
            *variable = elements.get(variable).map_or(*variable, |&(array, _)| array);
        }
    }
    module.rewrite(|b, inst| {
        if let Some(&(array, index)) = inst.pointer().and_then(|pointer| elements.get(&pointer)) {
            inst.set_pointer(b.chain_at(array, &[index]));
        }
        Ok(Rewrite::Keep)
    })
}

fn add_array(module: &mut Module, element: ValueId, len: u32, io: Io) -> ValueId {
    let Global { class, ty, .. } = *module.global(element);
    let ty = module.intern(Type::Array { element: ty, len: Length::Fixed(len), stride: None });
    module.add_global(module.name(element).cloned(), Global { io, ..Global::new(class, ty) })
}

fn add_point_sizes(module: &mut Module) -> Result {
    let float = module.scalar(Scalar::F32);
    let mut sizes = FxHashMap::default();
    for index in 0..module.entry_points.len() {
        let entry = &module.entry_points[index];
        let has_size = entry.interface.iter().any(|&it| module.global(it).io.built_in == Some(BuiltIn::PointSize));
        if entry.stage == Stage::Vertex && !has_size {
            let (function, io) = (entry.function, Io { built_in: Some(BuiltIn::PointSize), ..Io::default() });
            let size = module.add_global(None, Global { io, ..Global::new(StorageClass::Output, float) });
            module.entry_points[index].interface.push(size);
            sizes.insert(function, size);
        }
    }
    if sizes.is_empty() {
        return Ok(());
    }
    let one = module.float(float, 1.0);
    module.rewrite(|b, inst| {
        if let (Op::Return, Some(&size)) = (inst.op, sizes.get(&b.function.id)) {
            b.store(size, one);
        }
        Ok(Rewrite::Keep)
    })
}
