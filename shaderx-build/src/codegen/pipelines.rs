//! Which entry points can share a pipeline layout, and the resources that it has.

use rustc_hash::FxHashSet;
use shaderx::compiler::driver::{CollectVec, sort_by_key};
use shaderx::compiler::model::{Dimension, Interface, PipelineKind, Resource, ResourceKind, Role};
use shaderx::host::Stages;

use super::visibility::{self, Visible};

/// Entry points with one layout.
pub struct Pipeline {
    /// What its module is called after, if a program has several.
    pub label: String,
    pub entry_points: Vec<usize>,
    /// In the order of the interface.
    pub resources: Vec<Visible>,
}

/// The stages that these entry points are of.
pub fn stages_among(interface: &Interface, entry_points: impl Iterator<Item = usize>) -> Stages {
    entry_points.fold(Stages::NONE, |stages, index| stages | interface.entry_points[index].stage.into())
}

/// Drawing and computing get a layout each, since a pass may not bind what it draws from as storage.
/// Entry points that use one binding in different ways are parted further.
pub fn partition(interface: &Interface) -> Vec<Pipeline> {
    let of_kind = |kind| {
        let all = 0..interface.entry_points.len();
        let mut own = all.filter(|&entry| interface.entry_points[entry].stage.pipeline() == kind).collect_vec();
        sort_by_key(&mut own, |&entry| interface.entry_points[entry].stage);
        own
    };
    let apart = |entries: &[usize]| entries.iter().map(|&entry| vec![entry]).collect_vec();
    let [render, compute, rays] = [PipelineKind::Render, PipelineKind::Compute, PipelineKind::RayTracing].map(of_kind);
    let mut render_parts = interface.pairs.iter().map(|pair| vec![pair.vertex, pair.fragment]).collect_vec();
    for &entry in &render {
        if !render_parts.iter().any(|part| part.contains(&entry)) {
            render_parts.push(vec![entry]);
        }
    }
    let (compute_parts, ray_parts) = (apart(&compute), apart(&rays));

    let mut pipelines = Vec::new();
    for (label, all, parts) in
        [("render", render, render_parts), ("compute", compute, compute_parts), ("ray_tracing", rays, ray_parts)]
    {
        if all.is_empty() {
            continue;
        }
        if let Some(whole) = Pipeline::new(interface, label.to_owned(), all) {
            pipelines.push(whole);
            continue;
        }
        for part in parts {
            let names = part.iter().map(|&index| &*interface.entry_points[index].name).collect_vec();
            pipelines.extend(Pipeline::new(interface, names.join("_"), part));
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

        let mut taken = FxHashSet::default();
        let mut resources = Vec::new();
        for (index, resource) in used.into_iter().chain(unused) {
            let seeing = entry_points.iter().copied().filter(|&entry| interface.is_visible(resource, entry));
            let stages = stages_among(interface, seeing);
            // Writable storage that a vertex stage only declares keeps its field, and no stage sees it.
            if stages == Stages::NONE && !(resource.active_in.is_empty() && is_ours(&resource.declared_in)) {
                continue;
            }
            // Immediates have no WGSL binding, but a pipeline has only one block of them too.
            let bindings = resource.wgsl_bindings.iter().chain([&resource.binding]);
            let places = bindings.map(|&binding| (resource.set, binding));
            if places.clone().all(|place| !taken.contains(&place)) {
                taken.extend(places);
                resources.push((index, stages));
            } else if is_ours(&resource.active_in) {
                return None;
            }
        }
        sort_by_key(&mut resources, |&(index, _)| index);
        let resources = visibility::widen(interface, &entry_points, &resources);
        Some(Self { label, entry_points, resources })
    }
}

/// WGSL is refused for using any of the others, so they are at most declared.
fn is_bindable(resource: &Resource) -> bool {
    let is_in_webgpu = match resource.kind {
        ResourceKind::Buffer { .. } | ResourceKind::Sampler(_) => true,
        ResourceKind::Texture { dimension, multisampled: true, .. } => dimension == Dimension::D2,
        ResourceKind::Texture { dimension, .. } => dimension != Dimension::Buffer,
        ResourceKind::StorageTexture { dimension, format, .. } => {
            format.is_some() && !matches!(dimension, Dimension::Buffer | Dimension::Cube | Dimension::CubeArray)
        }
        _ => resource.wgsl_type.is_some(),
    };
    is_in_webgpu && (!resource.wgsl_bindings.is_empty() || resource.role == Role::PushConstants)
}
