//! The resources in the compiler's reflection, and the bindings that HLSL's get.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::{Field, Resource, ResourceKind};
use crate::compiler::lists::{CollectVec, sort_by_key};
use crate::compiler::model::StorageFormat;
use crate::compiler::read::slang::notes::Note;
use crate::compiler::read::slang::reflection::{self, Reflection, Type, Variable};

/// What the compiler calls the variable of the global uniforms.
const GLOBAL_UNIFORMS: &str = "globalParams";

/// Where a variable's own numbers count from.
#[derive(Clone, Copy, Default)]
struct Origin {
    set: u32,
    binding: u32,
    /// The set of a parameter block that starts here.
    block_set: u32,
}

struct Walk<'r> {
    is_hlsl: bool,
    /// Each with the parameter that it is in.
    found: Vec<(Resource, &'r Variable)>,
    block_sets: BTreeSet<u32>,
}

/// The resources, and the descriptor sets of the parameter blocks.
pub(super) fn of(reflection: &Reflection, is_hlsl: bool) -> (Vec<Resource>, Vec<u32>) {
    let mut walk = Walk { is_hlsl, found: Vec::new(), block_sets: BTreeSet::new() };
    let of_entry_points = reflection.entry_points.iter().flat_map(|entry| &entry.parameters);
    for parameter in reflection.parameters.iter().chain(of_entry_points) {
        walk.visit(parameter, parameter, parameter.name.clone(), Origin::default());
    }
    walk.place_counters();
    // Stages in different files share their headers, so what those declare comes first.
    sort_by_key(&mut walk.found, |(_, parameter)| parameter.note(Note::File).unwrap_or(u32::MAX));
    let mut resources = walk.found.into_iter().map(|(resource, _)| resource).collect_vec();
    if let Some(contents) = loose_uniforms(&reflection.parameters) {
        let name = is_hlsl.then(|| "Global".to_owned());
        let block = Resource::new(GLOBAL_UNIFORMS.to_owned(), ResourceKind::Block, is_hlsl.then_some((0, 0)), true);
        resources.push(Resource { name, contents, ..block });
    }
    sort_by_key(&mut resources, |resource| resource.kind == ResourceKind::Counter);
    number_the_rest(&mut resources, is_hlsl);
    (resources, walk.block_sets.into_iter().collect_vec())
}

impl Resource {
    fn new(path: String, kind: ResourceKind, place: Option<(u32, u32)>, has_implicit_binding: bool) -> Self {
        let (moved_to, is_read_only, default_format, name, contents) = Default::default();
        Self { path, kind, place, moved_to, has_implicit_binding, is_read_only, default_format, name, contents }
    }
}

impl<'r> Walk<'r> {
    fn visit(&mut self, parameter: &'r Variable, variable: &Variable, path: String, mut origin: Origin) {
        let slot = variable.binding("descriptorTableSlot");
        origin.set += slot.map_or(0, |slot| slot.space());
        origin.binding += slot.map_or(0, |slot| slot.index());
        origin.block_set += variable.binding("subElementRegisterSpace").map_or(0, |space| space.index());
        let ty = variable.ty.without_arrays().1;
        // An empty one gets no set.
        if ty.kind == "parameterBlock" && variable.binding("subElementRegisterSpace").is_some() {
            (origin.set, origin.binding) = (origin.block_set, 0);
            self.block_sets.insert(origin.set);
        }
        let place = variable.binding("pushConstantBuffer").is_none().then_some((origin.set, origin.binding));
        let is_implicit = place.is_some() && parameter.note(Note::Bound).is_none();
        let is_read_only = ty.kind == "resource" && ty.access.is_empty();
        let new = |kind| Resource { is_read_only, ..Resource::new(path.clone(), kind, place, is_implicit) };
        let mut fields = &ty.fields;
        match (ty.kind.as_str(), ty.base_shape.as_str(), ty.element_type.as_ref().or(ty.result_type.as_ref())) {
            ("constantBuffer" | "parameterBlock", _, Some(element)) => {
                let kind = match element.name {
                    _ if variable.note(Note::TextureBuffer).is_some() => ResourceKind::TextureBlock,
                    None if element.kind == "struct" => ResourceKind::Block,
                    _ => ResourceKind::Constants,
                };
                // A block of nothing but resources has no buffer.
                if element.kind != "struct" || element.fields.iter().any(|field| field.binding("uniform").is_some()) {
                    self.found.push((Resource { contents: contents(element), ..new(kind) }, parameter));
                }
                fields = &element.fields;
            }
            ("resource", "structuredBuffer", Some(element)) => {
                let elements = Resource { contents: contents(element), ..new(ResourceKind::Structured) };
                self.add_structured(parameter, elements, matches!(ty.access.as_str(), "append" | "consume"));
            }
            ("resource", "byteAddressBuffer", _) => self.found.push((new(ResourceKind::ByteAddress), parameter)),
            ("struct", ..) => {}
            ("resource", _, Some(texel)) if self.is_hlsl && !is_read_only => {
                self.found
                    .push((Resource { default_format: widest_format(texel), ..new(ResourceKind::Handle) }, parameter));
            }
            _ if slot.is_some() => self.found.push((new(ResourceKind::Handle), parameter)),
            _ => {}
        }
        for field in fields {
            self.visit(parameter, field, format!("{path}.{}", field.name), origin);
        }
    }

    /// The compiler makes two variables of a buffer that has a counter of its own.
    fn add_structured(&mut self, parameter: &'r Variable, elements: Resource, has_counter: bool) {
        let path = elements.path.clone();
        if let Some((buffer, _)) = reflection::notes(&parameter.user_attribs, Note::CounterOf).next() {
            let name = Some(format!("{buffer}_count"));
            self.found.push((Resource { kind: ResourceKind::Counter, name, ..elements }, parameter));
        } else if has_counter {
            let place = elements.place.map(|(set, binding)| (set, binding + 1));
            let counter = Resource::new(format!("{path}.counter"), ResourceKind::Counter, place, true);
            let (name, counter_name) = self.is_hlsl.then(|| (path.clone(), format!("{path}_count"))).unzip();
            self.found.push((Resource { path: format!("{path}.elements"), name, ..elements }, parameter));
            self.found.push((Resource { name: counter_name, ..counter }, parameter));
        } else {
            self.found.push((elements, parameter));
        }
    }

    /// A counter is in the set of its buffer, at the binding that `vk::counter_binding` names.
    fn place_counters(&mut self) {
        for index in 1..self.found.len() {
            let (before, [(counter, parameter), ..]) = self.found.split_at_mut(index) else { continue };
            if counter.kind != ResourceKind::Counter {
                continue;
            }
            let named = reflection::notes(&parameter.user_attribs, Note::CounterOf).next().map(|(name, _)| name);
            let is_its_buffer = |(buffer, _): &&(Resource, _)| named.is_none_or(|name| buffer.path == name);
            let Some((Resource { place: Some((set, _)), .. }, buffer)) = before.iter().rfind(is_its_buffer) else {
                continue;
            };
            let stated = buffer.note(Note::CounterBinding);
            counter.has_implicit_binding = stated.is_none();
            counter.moved_to = stated.or(counter.place.map(|(_, binding)| binding)).map(|binding| (*set, binding));
        }
    }
}

/// The format that holds any texel of this type.
fn widest_format(texel: &Type) -> Option<StorageFormat> {
    use StorageFormat::*;
    let formats = match texel.scalar()? {
        "float32" => [R32Float, Rg32Float, Rgba32Float],
        "uint32" => [R32Uint, Rg32Uint, Rgba32Uint],
        "int32" => [R32Sint, Rg32Sint, Rgba32Sint],
        _ => return None,
    };
    Some(formats[texel.len().clamp(1, 3) as usize - 1])
}

/// In HLSL each resource without a binding gets the next number that no other states. In Slang the
/// compiler's numbers hold, but it lets a counter collide.
fn number_the_rest(resources: &mut [Resource], is_hlsl: bool) {
    let is_to_number =
        |resource: &Resource| resource.has_implicit_binding && (is_hlsl || resource.kind == ResourceKind::Counter);
    let place = |resource: &Resource| resource.moved_to.or(resource.place);
    let mut taken: FxHashSet<(u32, u32)> =
        resources.iter().filter(|own| !is_to_number(own)).filter_map(place).collect();
    for resource in resources.iter_mut().filter(|resource| is_to_number(resource)) {
        let Some((set, compiled)) = place(resource) else { continue };
        let mut binding = if is_hlsl { 0 } else { compiled };
        while taken.iter().any(|&other| other.1 == binding && (is_hlsl || other.0 == set)) {
            binding += 1;
        }
        taken.insert((set, binding));
        resource.moved_to = Some((set, binding));
    }
}

/// The block that the compiler gathers from parameters that are plain data, if there are any.
pub(super) fn loose_uniforms(parameters: &[Variable]) -> Option<Field> {
    let uniforms = parameters.iter().filter(|parameter| parameter.binding("uniform").is_some()).collect_vec();
    (!uniforms.is_empty()).then(|| Field { fields: fields(uniforms), ..Field::default() })
}

fn contents(ty: &Type) -> Field {
    let ty = ty.without_arrays().1;
    Field { is_bool: ty.scalar() == Some("bool"), fields: fields(&ty.fields), ..Field::default() }
}

fn fields<'r>(variables: impl IntoIterator<Item = &'r Variable>) -> Vec<Field> {
    let mut fields = Vec::new();
    for variable in variables {
        let (offset, initial) = (variable.note(Note::Offset), variable.note(Note::Initial));
        let field = Field { name: variable.name.clone(), offset, initial, ..contents(&variable.ty) };
        if !field.is_plain() {
            fields.push(field);
        }
    }
    fields
}
