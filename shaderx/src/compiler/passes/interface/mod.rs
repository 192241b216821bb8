//! Gives each entry point one plain variable for each location and built-in that it needs.
//!
//! ```text
//! before: layout(location = 0) out Block { mat2 turn; int id; } block;
//! after:  location 0: vec2 block_turn_0;   location 1: vec2 block_turn_1;   location 2: int block_id
//! ```
//!
//! Blocks, matrices, arrays and shared locations are taken apart, and what is inactive goes.

mod inputs;
mod outputs;

use rustc_hash::FxHashMap;

use super::capabilities::{self, BuiltInUse, Feature};
use super::{Context, Result};
use crate::compiler::ir::{BuiltIn, Global, Io, Line, Module, Rewrite, StorageClass, Struct, Type, ValueId, View};
use crate::compiler::model::Stage;
use crate::compiler::reflect::{self, Leaf, Port, Usage};
use crate::layout::Scalar;

/// An input or output as the source declares it: its leaves, each with its plain variable if it is needed.
type Declared = Vec<(Leaf, Option<ValueId>)>;

struct Planner<'a> {
    context: &'a Context<'a>,
    declared: FxHashMap<ValueId, Declared>,
    /// The plain variables so far. Entry points of one stage share them.
    plain: Vec<(Stage, ValueId)>,
}

pub(crate) fn run(module: &mut Module, context: &Context<'_>) -> Result {
    let producers = module.producers();
    let usages: Vec<Usage> = module.entry_points.iter().map(|entry| Usage::of(module, &producers, entry)).collect();
    let mut planner = Planner { context, declared: FxHashMap::default(), plain: Vec::new() };
    let interfaces = usages.iter().enumerate().map(|(index, usage)| planner.entry_point(module, index, usage));
    let interfaces = interfaces.collect::<Result<Vec<Vec<ValueId>>>>()?;
    let declared = planner.declared;
    let outputs = outputs::Outputs::plan(module, context, &declared);
    for (entry, interface) in module.entry_points.iter_mut().zip(interfaces) {
        entry.interface = interface;
    }
    module.rewrite(|b, inst| {
        match inst.view() {
            View::Load { pointer } if matches!(b.class_of(pointer), Some(StorageClass::Input)) => {
                return Ok(inputs::rewrite(b, pointer, &declared));
            }
            View::Load { pointer } | View::Store { pointer, .. }
                if matches!(b.class_of(pointer), Some(StorageClass::Output)) =>
            {
                inst.set_pointer(outputs.redirect(b, pointer));
            }
            View::Return { value: None } => outputs.write_back(b, context),
            _ => {}
        }
        Ok(Rewrite::Keep)
    })?;
    // Only the access chains of the old variables are left, and nothing uses them.
    super::dead_code::run(module)?;
    module.globals.retain(|id| !declared.contains_key(id));
    module.retype(|module, ty| {
        if module.members(ty).iter().all(|member| member.io == Io::default()) {
            return ty;
        }
        let mut structure = Struct::clone(module.structure(ty));
        for member in &mut structure.members {
            member.io = Io::default();
        }
        module.intern_struct(structure)
    });
    Ok(())
}

impl Planner<'_> {
    /// Returns the entry point's plain variables.
    fn entry_point(&mut self, module: &mut Module, index: usize, usage: &Usage) -> Result<Vec<ValueId>> {
        let (stage, ports) = (module.entry_points[index].stage, &self.context.ports[index]);
        let mut variables = module.entry_points[index].interface.clone();
        variables.extend(
            usage.0.keys().filter(|&&id| module.global(id).is_io() && !variables.contains(&id)).collect::<Vec<_>>(),
        );
        let mut interface = Vec::new();
        for variable in variables {
            let Global { class, resource, initializer, .. } = *module.global(variable);
            if resource.is_some() {
                interface.push(variable);
                continue;
            }
            let mut leaves = match self.declared.remove(&variable) {
                Some(known) => known,
                None => reflect::leaves(module, variable)?.into_iter().map(|leaf| (leaf, None)).collect(),
            };
            let own_ports = if class == StorageClass::Input { &ports.inputs } else { &ports.outputs };
            for (leaf, plain) in &mut leaves {
                let is_used = usage.touches(variable, &leaf.path);
                let wanted = match (leaf.io.built_in, own_ports.iter().find(|port| leaf.is_at(port))) {
                    (Some(built_in), _) if is_used => {
                        self.built_in(module, stage, leaf, built_in, usage.0[&variable].line)?
                    }
                    (None, Some(port)) if is_used || initializer.is_some() => {
                        Some(self.port(module, stage, class, port))
                    }
                    (None, None) if is_used && stage == Stage::Compute => {
                        return Err(module.invalid(Line::default(), "a kernel has a varying"));
                    }
                    _ => None,
                };
                *plain = plain.or(wanted);
                interface.extend(wanted.and(*plain));
            }
            if leaves.is_empty()
                && usage.0.contains_key(&variable)
                && module.members(module.pointee(variable)).is_empty()
            {
                let error = module.error(
                    module.declaration_line(variable),
                    format!("`{}` has no location", module.display_name(variable)),
                );
                return Err(error.help("give it one: `layout(location = 0)`"));
            }
            self.declared.insert(variable, leaves);
        }
        self.add_required_outputs(module, stage, &ports.outputs, &mut interface);
        let order = |&id: &ValueId| (module.global(id).io.location, module.global(id).io.blend_source, id);
        interface.sort_by_key(order);
        interface.dedup();
        Ok(interface)
    }

    /// The next stage may read any vertex output, written or not, and the rasteriser needs a position.
    fn add_required_outputs(
        &mut self,
        module: &mut Module,
        stage: Stage,
        ports: &[Port],
        interface: &mut Vec<ValueId>,
    ) {
        for port in ports {
            let is_there = |&id: &ValueId| {
                let global = module.global(id);
                global.class == StorageClass::Output
                    && (global.io.location, global.io.blend_source) == (Some(port.location), port.blend_source)
            };
            if !interface.iter().any(is_there) {
                interface.push(self.port(module, stage, StorageClass::Output, port));
            }
        }
        if stage == Stage::Vertex
            && !interface.iter().any(|&id| module.global(id).io.built_in == Some(BuiltIn::Position))
        {
            let io = Io { built_in: Some(BuiltIn::Position), ..Io::default() };
            let global = Global { io, ..Global::new(StorageClass::Output, module.vector(Scalar::F32, 4)) };
            interface.push(self.share(module, stage, "position", global));
        }
    }

    fn share(&mut self, module: &mut Module, stage: Stage, name: &str, wanted: Global) -> ValueId {
        let is_same = |known: &Global| (known.class, known.ty, &known.io) == (wanted.class, wanted.ty, &wanted.io);
        if let Some(&(_, known)) = self.plain.iter().find(|&&(own, id)| own == stage && is_same(module.global(id))) {
            return known;
        }
        let id = module.add_global(Some(name.into()), wanted);
        self.plain.push((stage, id));
        id
    }

    fn port(&mut self, module: &mut Module, stage: Stage, class: StorageClass, port: &Port) -> ValueId {
        let io = Io {
            location: Some(port.location),
            blend_source: port.blend_source,
            interpolation: port.interpolation,
            ..Io::default()
        };
        let global = Global { io, ..Global::new(class, module.vector(port.scalar, port.len)) };
        self.share(module, stage, &port.name, global)
    }

    fn built_in(
        &mut self,
        module: &mut Module,
        stage: Stage,
        leaf: &Leaf,
        built_in: BuiltIn,
        line: Line,
    ) -> Result<Option<ValueId>> {
        let (context, class) = (self.context, module.global(leaf.variable).class);
        let name = (context.capabilities.built_in_name)(BuiltInUse { stage, class, built_in });
        let (Some(name), Some((scalar, len))) = (name, capabilities::built_in_type(built_in)) else {
            let store = outputs::first_store_other_than_one(module, leaf);
            let can_do_without = match built_in {
                // Reading it becomes an instruction.
                BuiltIn::HelperInvocation => {
                    stage == Stage::Fragment && context.supports(Feature::HelperInvocationQuery)
                }
                BuiltIn::PointSize => context.options.drop_point_size || store.is_none(),
                _ => false,
            };
            let (feature, help) = capabilities::describe_built_in(built_in);
            return if can_do_without {
                Ok(None)
            } else {
                context.refuse(module, store.unwrap_or(line), &feature, help)
            };
        };
        let (ty, fits) = match module.ty(leaf.ty) {
            Type::Array { element, .. } => (
                leaf.ty,
                built_in == BuiltIn::ClipDistance
                    && element == module.scalar(scalar)
                    && module.part_count(leaf.ty) <= Some(8),
            ),
            Type::Numeric(own, own_len) => {
                let is_alike = own == scalar || own.is_integer() && own.to_integer(false) == scalar;
                (
                    module.vector(scalar, len),
                    is_alike
                        && (own_len == len || own_len < len && class == StorageClass::Input)
                        && built_in != BuiltIn::ClipDistance,
                )
            }
            _ => (leaf.ty, false),
        };
        if !fits {
            return Err(module.invalid(line, format_args!("the built-in {built_in:?} has a wrong type")));
        }
        let io = Io {
            built_in: Some(built_in),
            invariant: leaf.io.invariant && built_in == BuiltIn::Position,
            ..Io::default()
        };
        let own_name =
            module.name(leaf.variable).filter(|own| leaf.path.is_empty() && !own.starts_with("gl_")).cloned();
        Ok(Some(self.share(
            module,
            stage,
            own_name.as_deref().unwrap_or(name),
            Global { io, ..Global::new(class, ty) },
        )))
    }
}

/// The leaf that the constant start of `indices` reaches, and its plain variable.
fn leaf_at<'d>(module: &Module, leaves: &'d Declared, indices: &[ValueId]) -> Option<(&'d Leaf, Option<ValueId>)> {
    let reaches = |leaf: &Leaf| {
        leaf.path.len() <= indices.len()
            && leaf.path.iter().zip(indices).all(|(&step, &index)| module.index(index) == Some(step))
    };
    leaves.iter().find(|(leaf, _)| reaches(leaf)).map(|(leaf, plain)| (leaf, *plain))
}
