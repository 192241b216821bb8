//! The constants for entry points, and `PROGRAM`.

use shaderx::compiler::driver::CollectVec;
use shaderx::compiler::model::{EntryPoint, Interface, Program, Stage};

use super::draft::Draft;
use super::groups::Groups;
use super::metal;
use super::names::{Names, quoted};
use super::pipelines::Pipeline;
use super::texts::Texts;
use super::vertex::VertexBuffer;
use super::{needs, pairs};

/// The constant that the stages of a pipeline refer to. No name of a shader's ends like it.
const ORIGIN: &str = "ORIGIN_";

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

    /// `vertex_buffers` has the buffers of each entry point, and `homes` the path to the items of its pipeline.
    pub fn add_constants(&self, vertex_buffers: &[Vec<VertexBuffer>], homes: &[String], draft: &mut Draft) {
        for (index, entry) in self.program.interface.entry_points.iter().enumerate() {
            let EntryPoint { wgsl_name, module, workgroup_size_overrides, .. } = entry;
            let StageConstant { name, ty } = &self.constants[index];
            let [wgsl, msl, metallib] = self.texts.of_stage(self.variant, *module);
            let metal_fields = metal::stage_fields(entry, self.program.code[*module].built_msl());
            let layouts = vertex_buffers[index].iter().map(|buffer| buffer.layout.as_str()).collect_vec();
            draft.item(&format!(
                "\
/// The {stage} entry point {doc}.
pub const {name}: {ty} = host::Stage {{
    wgsl: {wgsl},
    msl: {msl},
    metallib: {metallib},
    wgsl_entry_point: {wgsl_name:?},
{metal_fields}
    kind: host::Stages::{kind},
    module: {module},
    workgroup_size: {workgroup_size:?},
    workgroup_size_overrides: {workgroup_size_overrides:?},
    vertex_buffers: &[{layouts}],
    variant: {variant},
    index: {index},
    origin: {home}{ORIGIN},
}};
",
                stage = entry.stage.name().replace('_', " "),
                doc = quoted(&entry.name),
                kind = entry.stage.name().to_ascii_uppercase(),
                workgroup_size = entry.workgroup_size.unwrap_or([1; 3]),
                layouts = layouts.join(", "),
                variant = self.variant,
                home = homes[index],
            ));
        }
    }

    /// Whether a pipeline leaves a choice among stages of which not all fit each other.
    pub fn is_unpaired(&self, pipeline: &Pipeline) -> bool {
        pairs::has_unfit_pair(&self.program.interface) && self.of_stage(pipeline, Stage::Vertex).len() > 1
    }

    /// Adds what the stages of one pipeline of the program at `path` have in common.
    pub fn add_origin(
        &self,
        path: &str,
        pipeline: &Pipeline,
        groups: &Groups,
        vertex_buffers: &[Vec<VertexBuffer>],
        draft: &mut Draft,
    ) {
        let sets = groups.modules.iter().map(|module| format!("{module}::SET")).collect_vec();
        let mut needs = String::new();
        for field in needs::fields(self.program, pipeline, vertex_buffers, groups.immediate_size) {
            put!(needs, "            {field},");
        }
        draft.item(&format!(
            "\
pub(super) const {ORIGIN}: &host::Origin = &host::Origin {{
    label: {path:?},
    module_path: code::PATH,
    reload: code::RELOAD,
    variants: code::MODULES,
    entry_points: &{entry_points:?},
    layout: host::PipelineLayout {{
        sets: &[{sets}],
        needs: host::Needs {{
{needs}            ..host::Needs::NONE
        }},
    }},
    vulkan: {vulkan},
}};
",
            vulkan = if self.texts.has_spirv() { "Some(&vulkan::PIPELINE)" } else { "None" },
            entry_points = pipeline.entry_points,
            sets = sets.join(", "),
        ));
    }

    /// Adds `PROGRAM` for one pipeline.
    pub fn add_program(&self, pipeline: &Pipeline, draft: &mut Draft) {
        let mut value = format!("host::Program::new({ORIGIN}, {})", self.variant);
        for stage in [Stage::Vertex, Stage::Fragment, Stage::Compute] {
            if let [only] = self.of_stage(pipeline, stage)[..] {
                value += &format!(".having({})", self.constants[only].name);
            }
        }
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
}
