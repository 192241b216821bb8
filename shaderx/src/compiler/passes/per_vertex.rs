//! Gives each vertex of a per-vertex input a variable of its own, so that it links like any other input.
//!
//! ```text
//! before: layout(location = 0) pervertexEXT in vec2 uv[3];   x = uv[i];
//! after:  location 0: vec2 uv_0, uv_1, uv_2;                 x = vec2[](uv_0, uv_1, uv_2)[i];
//! ```

use rustc_hash::FxHashMap;

use super::Result;
use crate::compiler::ir::{Global, Module, Op, Rewrite, StorageClass, Type, ValueId};
use crate::compiler::lists::CollectVec;

pub(super) fn run(module: &mut Module) -> Result {
    let mut vertices = FxHashMap::default();
    for variable in module.globals.clone() {
        if module.global(variable).io.is_per_vertex {
            vertices.insert(variable, split(module, variable)?);
        }
    }
    if vertices.is_empty() {
        return Ok(());
    }
    module.rewrite(|b, inst| {
        let Some((variable, indices)) = inst.pointer().map(|pointer| b.path(pointer)) else { return Ok(Rewrite::Keep) };
        let (Some(parts), indices) = (vertices.get(&variable), indices.to_vec()) else { return Ok(Rewrite::Keep) };
        if inst.op != Op::Load {
            return Err(b.invalid(inst.line, "it interpolates an input that is given for each vertex"));
        }
        let values = parts.iter().map(|&part| b.load(part)).collect_vec();
        let whole = b.construct(b.pointee(variable), &values);
        Ok(Rewrite::Replace(b.index_value(whole, &indices)))
    })?;
    super::dead_code::run(module)?;
    module.globals.retain(|variable| !vertices.contains_key(variable));
    for entry in &mut module.entry_points {
        for list in [&mut entry.interface, &mut entry.static_uses] {
            *list = list.iter().flat_map(|id| vertices.get(id).cloned().unwrap_or_else(|| vec![*id])).collect_vec();
        }
    }
    Ok(())
}

fn split(module: &mut Module, variable: ValueId) -> Result<Vec<ValueId>> {
    let mut part = Global { line: module.declaration_line(variable), ..module.global(variable).clone() };
    let (StorageClass::Input, Type::Array { element, .. }, Some(count @ 1..=3)) =
        (part.class, module.ty(part.ty), module.part_count(part.ty))
    else {
        return Err(module.invalid(part.line, "what is given for each vertex is not an input array of up to three"));
    };
    (part.ty, part.io.is_per_vertex, part.io.interpolation.flat) = (element, false, true);
    let mut parts = Vec::new();
    for vertex in 0..count {
        part.io.vertex = Some(vertex);
        let name = module.name(variable).map(|name| format!("{name}_{vertex}").into());
        parts.push(module.add_global(name, part.clone()));
    }
    Ok(parts)
}
