//! Which entry points can share a pipeline layout, and the resources that it has.

use std::collections::BTreeSet;

use shaderx::compiler::model::{Dimension, Interface, Resource, ResourceKind, Role, Stage};
use shaderx::host::Stages;

/// Entry points with one layout.
pub struct Pipeline {
    /// What its module is called after, if a program has several.
    pub label: String,
    pub entry_points: Vec<usize>,
    /// Its resources, as indices into the interface's, with the stages that see each.
    pub resources: Vec<(usize, Stages)>,
}

pub fn stages_of(stage: Stage) -> Stages {
    match stage {
        Stage::Vertex => Stages::VERTEX,
        Stage::Fragment => Stages::FRAGMENT,
        Stage::Compute => Stages::COMPUTE,
    }
}

/// The stages that these entry points are of.
pub fn stages_among(interface: &Interface, entry_points: impl Iterator<Item = usize>) -> Stages {
    entry_points.fold(Stages::NONE, |stages, index| stages | stages_of(interface.entry_points[index].stage))
}

/// Drawing and computing get a layout each, since a pass may not bind what it draws from as storage.
/// Entry points that use one binding in different ways are parted further.
pub fn partition(interface: &Interface) -> Vec<Pipeline> {
    let of_stage = |stage| -> Vec<usize> {
        (0..interface.entry_points.len()).filter(|&index| interface.entry_points[index].stage == stage).collect()
    };
    let (vertex, fragment, compute) = (of_stage(Stage::Vertex), of_stage(Stage::Fragment), of_stage(Stage::Compute));
    let alone = |entry_points: &[usize]| entry_points.iter().map(|&index| vec![index]).collect::<Vec<_>>();
    let render = [&vertex[..], &fragment].concat();
    let pairs = match (&vertex[..], &fragment[..]) {
        ([], _) | (_, []) => alone(&render),
        _ => vertex.iter().flat_map(|&first| fragment.iter().map(move |&second| vec![first, second])).collect(),
    };

    let mut pipelines = Vec::new();
    for (label, parts, all) in [("render", pairs, render), ("compute", alone(&compute), compute)] {
        if all.is_empty() {
            continue;
        }
        let named_part = |part: Vec<usize>| {
            let names: Vec<&str> = part.iter().map(|&index| &*interface.entry_points[index].name).collect();
            Pipeline::new(interface, names.join("_"), part)
        };
        match Pipeline::new(interface, label.to_owned(), all) {
            Some(whole) => pipelines.push(whole),
            None => pipelines.extend(parts.into_iter().filter_map(named_part)),
        }
    }
    pipelines
}

impl Pipeline {
    /// `None` if the entry points use two resources at one binding.
    fn new(interface: &Interface, label: String, entry_points: Vec<usize>) -> Option<Self> {
        let is_ours = |indices: &[usize]| indices.iter().any(|index| entry_points.contains(index));
        let candidates = interface.resources.iter().enumerate().filter(|(_, resource)| is_bindable(resource));
        let (used, unused): (Vec<_>, Vec<_>) = candidates.partition(|(_, resource)| is_ours(&resource.active_in));

        let mut taken = BTreeSet::new();
        let mut resources = Vec::new();
        for (index, resource) in used.into_iter().chain(unused) {
            let seeing = entry_points.iter().copied().filter(|&entry| interface.is_visible(resource, entry));
            let stages = stages_among(interface, seeing);
            // Writable storage that a vertex stage only declares keeps its field, and no stage sees it.
            if stages == Stages::NONE && !(resource.active_in.is_empty() && is_ours(&resource.declared_in)) {
                continue;
            }
            let places = resource.wgsl_bindings.iter().map(|&binding| (resource.set, binding));
            if places.clone().all(|place| !taken.contains(&place)) {
                taken.extend(places);
                resources.push((index, stages));
            } else if is_ours(&resource.active_in) {
                return None;
            }
        }
        resources.sort_by_key(|&(index, _)| index);
        Some(Self { label, entry_points, resources })
    }
}

/// WGSL is refused for using any of the others, so they are at most declared.
fn is_bindable(resource: &Resource) -> bool {
    let beyond_webgpu = matches!(
        resource.kind,
        ResourceKind::AccelerationStructure
            | ResourceKind::Texture { dimension: Dimension::Buffer, .. }
            | ResourceKind::StorageTexture { format: None, .. }
            | ResourceKind::StorageTexture {
                dimension: Dimension::Buffer | Dimension::Cube | Dimension::CubeArray,
                ..
            }
    );
    !beyond_webgpu && (!resource.wgsl_bindings.is_empty() || resource.role == Role::PushConstants)
}
