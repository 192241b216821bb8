//! The constants for entry points, and `PROGRAM`.

use std::collections::BTreeSet;

use shaderx::compiler::model::{EntryPoint, Interface, Program, Stage, WgslFeature};

use super::draft::{Draft, stages_expression};
use super::groups::Groups;
use super::metal;
use super::names::{Names, quoted};
use super::pairs;
use super::pipelines::Pipeline;
use super::texts::Texts;
use super::vertex::VertexBuffer;

/// Whether no other entry point is of this one's stage.
pub fn is_sole(interface: &Interface, entry: &EntryPoint) -> bool {
    interface.entry_points_of(entry.stage).len() == 1
}

/// The constant of one entry point.
#[derive(PartialEq)]
pub struct StageConstant {
    pub name: String,
    pub ty: String,
}

/// The entry points of one variant, as constants.
pub struct EntryPoints<'a> {
    program: &'a Program,
    variant: usize,
    texts: &'a Texts<'a>,
    pub constants: Vec<StageConstant>,
}

impl<'a> EntryPoints<'a> {
    /// A constant is called after its stage, or after its entry point if the stage has several.
    pub fn new(program: &'a Program, variant: usize, texts: &'a Texts<'a>, names: &mut Names) -> Self {
        let interface = &program.interface;
        let mut constants = Vec::new();
        for (entry, class) in interface.entry_points.iter().zip(pairs::classes(interface)) {
            let label = if is_sole(interface, entry) { entry.stage.name() } else { &entry.name };
            constants.push(StageConstant { name: names.screaming(label), ty: texts.stage_type(entry.module, class) });
        }
        Self { program, variant, texts, constants }
    }

    /// `vertex_buffers` has the buffers of each entry point.
    pub fn add_constants(&self, vertex_buffers: &[Vec<VertexBuffer>], draft: &mut Draft) {
        for (index, entry) in self.program.interface.entry_points.iter().enumerate() {
            let EntryPoint { wgsl_name, module, workgroup_size_overrides, .. } = entry;
            let StageConstant { name, ty } = &self.constants[index];
            let (wgsl, msl) = self.texts.of_stage(self.variant, *module);
            let metal_fields = metal::stage_fields(entry, self.program.code[*module].built_msl());
            let layouts: Vec<_> = vertex_buffers[index].iter().map(|buffer| format!("{}::LAYOUT", buffer.ty)).collect();
            draft.item(&format!(
                "\
/// The {stage} entry point {doc}.
pub const {name}: {ty} = host::Stage {{
    wgsl: {wgsl},
    msl: {msl},
    wgsl_entry_point: {wgsl_name:?},
{metal_fields}
    kind: {kind},
    module: {module},
    workgroup_size: {workgroup_size:?},
    workgroup_size_overrides: {workgroup_size_overrides:?},
    vertex_buffers: &[{layouts}],
}};
",
                stage = entry.stage.name(),
                doc = quoted(&entry.name),
                kind = stages_expression(entry.stage.into()),
                workgroup_size = entry.workgroup_size.unwrap_or([1; 3]),
                layouts = layouts.join(", "),
            ));
        }
    }

    /// Whether a pipeline leaves a choice among stages of which not all fit each other.
    pub fn is_unpaired(&self, pipeline: &Pipeline) -> bool {
        pairs::has_unfit_pair(&self.program.interface) && self.of_stage(pipeline, Stage::Vertex).len() > 1
    }

    /// Adds `PROGRAM` for one pipeline of the program at `path`.
    pub fn add_program(&self, path: &str, pipeline: &Pipeline, groups: &Groups, draft: &mut Draft) {
        let variant = self.variant;
        let mut value = String::from("host::Program {\n");
        put!(value, "    label: {path:?},\n    variant: {variant},\n    reload: code::RELOAD,");
        put!(value, "    modules: code::MODULES[{variant}],");
        for stage in [Stage::Vertex, Stage::Fragment, Stage::Compute] {
            match self.of_stage(pipeline, stage)[..] {
                [only] => put!(value, "    {}: Some({}.entry_point()),", stage.name(), self.constants[only].name),
                _ => put!(value, "    {}: None,", stage.name()),
            }
        }
        put!(
            value,
            "    layout: host::pipeline_layout!(groups: [{}], features: [{}], immediate_size: {}),",
            groups.modules.join(", "),
            self.wgpu_features(pipeline, groups).join(", "),
            groups.immediate_size
        );
        value.push('}');
        let is_unpaired = self.is_unpaired(pipeline);
        if is_unpaired {
            value = format!("host::Unpaired::new({value})");
        }
        let ty = pairs::program_type(is_unpaired);
        draft.item(&format!("/// All that a pipeline is made from.\npub const PROGRAM: {ty} = {value};\n"));
    }

    fn of_stage(&self, pipeline: &Pipeline, stage: Stage) -> Vec<usize> {
        let mut entry_points = self.program.interface.entry_points_of(stage);
        entry_points.retain(|entry| pipeline.entry_points.contains(entry));
        entry_points
    }

    fn wgpu_features(&self, pipeline: &Pipeline, groups: &Groups) -> Vec<&'static str> {
        let mut features = Vec::new();
        for &entry in &pipeline.entry_points {
            let module = self.program.interface.entry_points[entry].module;
            if let Some(wgsl) = self.program.code[module].built_wgsl() {
                features.extend(&wgsl.features);
            }
        }
        if groups.immediate_size > 0 {
            features.push(WgslFeature::Immediates);
        }
        let names: BTreeSet<_> = features.into_iter().filter_map(WgslFeature::wgpu_name).collect();
        names.into_iter().collect()
    }
}
