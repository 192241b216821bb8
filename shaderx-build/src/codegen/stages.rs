//! The constants for entry points, and `PROGRAM`.

use std::collections::BTreeSet;

use shaderx::compiler::model::{EntryPoint, Interface, Program, Stage, WgslFeature};

use super::code::Code;
use super::groups::Groups;
use super::names::{Names, quoted};
use super::outline::{Outline, stages_expression};
use super::pipelines::{Pipeline, stages_of};
use super::vertex::VertexBuffer;

const STAGES: [(Stage, &str); 3] =
    [(Stage::Vertex, "vertex"), (Stage::Fragment, "fragment"), (Stage::Compute, "compute")];

/// Whether no other entry point is of this one's stage.
pub fn is_sole(interface: &Interface, entry: &EntryPoint) -> bool {
    interface.entry_points.iter().filter(|other| other.stage == entry.stage).count() == 1
}

/// What an entry point's constant is called after: its stage, or its name if that is not enough.
pub fn label<'a>(interface: &Interface, entry: &'a EntryPoint) -> &'a str {
    if is_sole(interface, entry) { stage_name(entry.stage) } else { &entry.name }
}

fn stage_name(stage: Stage) -> &'static str {
    STAGES[stage as usize].1
}

/// The entry points of one variant, as constants.
pub struct Stages<'a> {
    pub program: &'a Program,
    pub variant: usize,
    /// The name of each one's constant.
    pub names: Vec<String>,
}

impl<'a> Stages<'a> {
    pub fn new(program: &'a Program, variant: usize, constants: &mut Names) -> Self {
        let interface = &program.interface;
        let names = interface.entry_points.iter().map(|entry| constants.screaming(label(interface, entry))).collect();
        Self { program, variant, names }
    }

    /// `vertex_buffers` has the buffers of each entry point.
    pub fn add_constants(&self, code: &Code<'_>, vertex_buffers: &[Vec<VertexBuffer>], outline: &mut Outline) {
        for ((entry, name), buffers) in self.program.interface.entry_points.iter().zip(&self.names).zip(vertex_buffers)
        {
            let EntryPoint { wgsl_name, msl_name, module, workgroup_size_overrides, .. } = entry;
            let (wgsl, msl) = code.of_stage(self.variant, *module);
            let msl_version = self.program.code[*module].msl.iter().flatten().next().map_or((0, 0), |msl| msl.version);
            let layouts: Vec<_> = buffers.iter().map(|buffer| format!("{}::LAYOUT", buffer.ty)).collect();
            outline.item(&format!(
                "\
/// The {stage} entry point {doc}.
pub const {name}: {ty} = host::Stage {{
    wgsl: {wgsl},
    msl: {msl},
    wgsl_entry_point: {wgsl_name:?},
    msl_entry_point: {msl_name:?},
    msl_version: {msl_version:?},
    kind: {kind},
    module: {module},
    workgroup_size: {workgroup_size:?},
    workgroup_size_overrides: {workgroup_size_overrides:?},
    vertex_buffers: &[{layouts}],
}};
",
                stage = stage_name(entry.stage),
                doc = quoted(&entry.name),
                ty = code.stage_type(*module),
                kind = stages_expression(stages_of(entry.stage)),
                workgroup_size = entry.workgroup_size.unwrap_or([1; 3]),
                layouts = layouts.join(", "),
            ));
        }
    }

    /// Adds `PROGRAM` for one pipeline of the program at `path`.
    pub fn add_program(&self, path: &str, pipeline: &Pipeline, groups: &Groups, outline: &mut Outline) {
        let variant = self.variant;
        let mut text =
            String::from("/// All that a pipeline is made from.\npub const PROGRAM: host::Program = host::Program {\n");
        put!(text, "    label: {path:?},\n    variant: {variant},\n    reload: code::RELOAD,");
        put!(text, "    modules: code::MODULES[{variant}],");
        let entry_points = &self.program.interface.entry_points;
        for (stage, field) in STAGES {
            let mut candidates = pipeline.entry_points.iter().filter(|&&index| entry_points[index].stage == stage);
            match (candidates.next(), candidates.next()) {
                (Some(&only), None) => put!(text, "    {field}: Some({}.entry_point()),", self.names[only]),
                _ => put!(text, "    {field}: None,"),
            }
        }
        let code = pipeline.entry_points.iter().map(|&index| &self.program.code[entry_points[index].module]);
        let features = code.flat_map(|code| code.wgsl.iter().flatten()).flat_map(|wgsl| &wgsl.features);
        let immediates = (groups.immediate_size > 0).then_some(WgslFeature::Immediates);
        let features: BTreeSet<_> = features.copied().chain(immediates).filter_map(wgpu_feature).collect();
        put!(
            text,
            "    layout: host::pipeline_layout!(groups: [{}], features: [{}], immediate_size: {}),\n}};",
            groups.modules.join(", "),
            Vec::from_iter(features).join(", "),
            groups.immediate_size
        );
        outline.item(&text);
    }
}

/// wgpu has no format tiers: what a storage format needs there follows from its binding.
fn wgpu_feature(feature: WgslFeature) -> Option<&'static str> {
    match feature {
        WgslFeature::ShaderF16 => Some("SHADER_F16"),
        WgslFeature::ClipDistances => Some("CLIP_DISTANCES"),
        WgslFeature::DualSourceBlending => Some("DUAL_SOURCE_BLENDING"),
        WgslFeature::Subgroups => Some("SUBGROUP"),
        WgslFeature::PrimitiveIndex => Some("PRIMITIVE_INDEX"),
        WgslFeature::Immediates => Some("IMMEDIATES"),
        WgslFeature::TextureFormatsTier1 | WgslFeature::TextureFormatsTier2 => None,
    }
}
