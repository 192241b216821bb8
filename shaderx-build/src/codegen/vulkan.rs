//! What is generated for a Vulkan host: the module `vulkan` with a pipeline's layout, and what each module needs.

use std::collections::BTreeMap;

use shaderx::compiler::driver::CollectVec;
use shaderx::compiler::model::{Count, Program, Resource, ResourceKind, Role, Spirv};
use shaderx::host::vulkan::DescriptorType;

use super::draft::Draft;
use super::pipelines::{Pipeline, stages_among};

/// An expression of the type `vulkan::Module`, for the code in `file`.
pub fn module(spirv: &Spirv, file: &str) -> String {
    let Spirv { vulkan_version, extensions, features, .. } = spirv;
    format!(
        "host::vulkan::Module {{
        code: {{
            const FILE: &host::vulkan::Aligned = &host::vulkan::Aligned(*include_bytes!({file:?}));
            FILE.words()
        }},
        vulkan_version: {vulkan_version:?},
        extensions: &[{}],
        features: &{features:?},
    }}",
        c_strings(extensions.iter().copied())
    )
}

fn c_strings<'a>(texts: impl Iterator<Item = &'a str>) -> String {
    texts.map(|text| format!("host::vulkan::c_str({:?})", format!("{text}\0"))).collect_vec().join(", ")
}

/// Adds the module `vulkan` of a pipeline.
pub fn add(program: &Program, pipeline: &Pipeline, draft: &mut Draft) {
    let interface = &program.interface;
    let stages_of = |resource: &Resource| {
        let declaring = pipeline.entry_points.iter().copied().filter(|entry| resource.declared_in.contains(entry));
        stages_among(interface, declaring).vulkan()
    };

    let mut text = String::from("/// Its descriptors, by rising set and binding.\n");
    put!(text, "pub const DESCRIPTORS: &[Descriptor] = &[");
    for sharing in descriptors(program, pipeline).values() {
        let (resource, kind) = sharing[0];
        let Resource { name, set, binding, .. } = resource;
        let stages = sharing.iter().fold(0, |stages, (resource, _)| stages | stages_of(resource));
        let count = match resource.count {
            Count::One => 1,
            Count::Array(len) => len,
            Count::Unsized => 0,
        };
        put!(text, "    Descriptor {{\n        name: {name:?},\n        set: {set},\n        binding: {binding},");
        put!(
            text,
            "        kind: DescriptorType::{kind:?},\n        count: {count},\n        stages: {stages:#x},\n    }},"
        );
    }
    put!(
        text,
        "];\n\n/// Its push constants: one range, or none.\npub const PUSH_CONSTANTS: &[PushConstantRange] = &["
    );
    let (mut stages, mut size) = (0, 0);
    for resource in interface.resources.iter().filter(|it| it.role == Role::PushConstants && stages_of(it) != 0) {
        if let ResourceKind::Buffer { ref ty, .. } = resource.kind {
            (stages, size) = (stages | stages_of(resource), size.max(ty.size().next_multiple_of(4)));
        }
    }
    if size > 0 {
        put!(text, "    PushConstantRange {{ stages: {stages:#x}, offset: 0, size: {size} }},");
    }
    put!(text, "];\n\npub(super) const PIPELINE: host::vulkan::Pipeline = host::vulkan::Pipeline {{");
    put!(text, "    descriptors: DESCRIPTORS,\n    push_constants: PUSH_CONSTANTS,");
    put!(text, "    entry_points: &[{}],\n}};", c_strings(interface.entry_points.iter().map(|entry| &*entry.name)));

    draft.open("vulkan", "The pipeline's layout on Vulkan.");
    draft.item("use ::shaderx::host;\nuse ::shaderx::host::vulkan::{Descriptor, DescriptorType, PushConstantRange};\n");
    draft.item(&text);
    draft.close();
}

/// The resources at each set and binding. Of several, one that the pipeline uses comes first.
fn descriptors<'a>(
    program: &'a Program,
    pipeline: &Pipeline,
) -> BTreeMap<(u32, u32), Vec<(&'a Resource, DescriptorType)>> {
    let mut places: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for &entry in &pipeline.entry_points {
        let code = &program.code[program.interface.entry_points[entry].module];
        for descriptor in code.built_spirv().into_iter().flat_map(|spirv| &spirv.descriptors) {
            let resource = &program.interface.resources[descriptor.resource];
            let sharing = places.entry((resource.set, resource.binding)).or_default();
            let place = if resource.active_in.contains(&entry) { 0 } else { sharing.len() };
            sharing.insert(place, (resource, descriptor.kind));
        }
    }
    places
}
