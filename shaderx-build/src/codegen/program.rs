//! The module of one program.

use shaderx::compiler::Diagnostic;
use shaderx::compiler::driver::CollectVec;
use shaderx::compiler::model::{Interface, Program, Role, Stage};

use super::contents::Contents;
use super::draft::Draft;
use super::entry_points::{self, EntryPoints, StageConstant};
use super::families::{self, Family};
use super::names::{Names, quoted};
use super::pipelines;
use super::structs::Scope;
use super::texts::Texts;
use super::types::Types;
use super::vertex::{self, VertexBuffer};
use super::{ProgramInput, clashes, constants, groups, metal, pairs, setters, variants, vulkan};

/// What the module of one interface offers to the variant selector.
#[derive(PartialEq)]
pub struct Exports {
    pub stages: Vec<StageConstant>,
    pub programs: Vec<ProgramConstant>,
}

/// The `PROGRAM` of one pipeline.
#[derive(PartialEq)]
pub struct ProgramConstant {
    /// The module that it is in, if there are several pipelines.
    pub module: Option<String>,
    pub is_unpaired: bool,
}

pub fn draft(input: &ProgramInput<'_>, texts: &Texts<'_>, stem: &str) -> Result<Draft, Diagnostic> {
    let mut draft = Draft::default();
    clashes::note_layouts(&input.variants[0].interface, &mut draft);
    draft.item("use ::shaderx::host;\n");
    if input.selection.defines.is_empty() {
        pairs::add_marker(&input.variants[0].interface, &mut draft)?;
        ModuleWriter::new(input, texts, &input.variants[0], &mut draft).add_items(0)?;
    } else {
        add_families(input, texts, &mut draft)?;
    }
    texts.add_module(stem, input.reload, &mut draft);
    Ok(draft)
}

/// The default variant's items go in the program's module, and each other family's in a child.
fn add_families(input: &ProgramInput<'_>, texts: &Texts<'_>, draft: &mut Draft) -> Result<(), Diagnostic> {
    let other_entry_points = |variant| {
        let label = input.selection.label(variant);
        Diagnostic::new(format!("the variant `{label}` has other entry points than the default"))
            .help("make it a program of its own")
    };
    let stages = |program: &Program| program.interface.entry_points.iter().map(|entry| entry.stage).collect_vec();
    if let Some(variant) = input.variants.iter().position(|variant| stages(variant) != stages(&input.variants[0])) {
        return Err(other_entry_points(variant));
    }

    let (families, family_of) = families::group(input.variants, input.vertex_sources);
    pairs::add_marker(&families[0].program.interface, draft)?;
    let mut default = ModuleWriter::new(input, texts, &families[0].program, draft);
    let exports = default.add_items(0)?;
    let mut names = default.scope.names;

    let mut prefixes = vec![String::new()];
    for Family { program, first } in &families[1..] {
        let label = input.selection.label(*first);
        let name = names.snake(&label);
        draft.open(&name, &format!("The variants with the interface of {}.", quoted(&label)));
        draft.item("use super::{code, host};\n");
        if pairs::has_unfit_pair(&program.interface) {
            draft.item(&format!("use super::{};\n", pairs::MARKER));
        }
        if ModuleWriter::new(input, texts, program, draft).add_items(*first)? != exports {
            return Err(other_entry_points(*first));
        }
        draft.close();
        prefixes.push(name + "::");
    }
    let prefixes = family_of.iter().map(|&family| &*prefixes[family]).collect_vec();
    variants::add_selector(input, texts, &exports, &prefixes, &mut names, draft);
    Ok(())
}

/// Writes the items of one interface.
struct ModuleWriter<'a> {
    input: &'a ProgramInput<'a>,
    texts: &'a Texts<'a>,
    program: &'a Program,
    interface: &'a Interface,
    scope: Scope,
    constants: Names,
    draft: &'a mut Draft,
}

impl<'a> ModuleWriter<'a> {
    fn new(input: &'a ProgramInput<'a>, texts: &'a Texts<'a>, program: &'a Program, draft: &'a mut Draft) -> Self {
        let interface = &program.interface;
        let mut names = Names::reserving(&["code", "host", "metal"]);
        if texts.has_spirv() {
            names.reserve("vulkan".to_owned());
        }
        for resource in &interface.resources {
            names.reserve(format!("set{}", resource.set));
        }
        if pairs::has_unfit_pair(interface) {
            names.reserve(pairs::MARKER.to_owned());
        }
        let scope = Scope::with_settings(names, input.rust.clone(), input.comments.clone());
        let constants = Names::reserving(&["PROGRAM"]);
        Self { input, texts, program, interface, scope, constants, draft }
    }

    /// The shader's own names come first wherever a generated one can give way.
    fn add_items(&mut self, variant: usize) -> Result<Exports, Diagnostic> {
        let entry_points = EntryPoints::new(self.program, variant, self.texts, &mut self.constants);
        constants::add_constants(self.interface, &mut self.constants, self.draft);
        let contents = self.add_buffer_contents()?;
        let vertex_buffers = self.add_vertex_buffers(variant)?;
        constants::add_overrides(&self.interface.overrides, &mut self.scope.names, self.draft);
        self.add_workgroup_size();
        let programs = self.add_pipelines(&entry_points, &contents, &vertex_buffers);
        let mut types = Types::new(&mut self.scope, self.draft);
        for block in self.interface.addressed_types.iter().filter(|_| self.texts.has_msl() || self.texts.has_spirv()) {
            types.addressed(block)?;
        }
        if self.texts.has_msl() {
            metal::add(self.interface, &vertex_buffers, self.draft)?;
        }
        Ok(Exports { stages: entry_points.constants, programs })
    }

    /// What each resource holds, if it is a buffer that a built target binds.
    fn add_buffer_contents(&mut self) -> Result<Vec<Option<Contents>>, Diagnostic> {
        let mut types = Types::new(&mut self.scope, self.draft);
        let contents = self.interface.resources.iter().map(|resource| match resource.role {
            Role::BufferSizes { .. } if !self.texts.has_msl() => Ok(None),
            Role::DrawParameters if !(self.texts.has_wgsl() || self.texts.has_msl() && resource.msl.is_some()) => {
                Ok(None)
            }
            _ => types.contents(resource),
        });
        contents.collect()
    }

    /// The buffers of each entry point.
    fn add_vertex_buffers(&mut self, variant: usize) -> Result<Vec<Vec<VertexBuffer>>, Diagnostic> {
        let mut functions = Names::default();
        let mut all = Vec::new();
        for entry in &self.interface.entry_points {
            if entry.stage != Stage::Vertex || entry.inputs.is_empty() {
                all.push(Vec::new());
                continue;
            }
            // Where there are several vertex stages, the names of each one's items start with its own.
            let owner = if entry_points::is_sole(self.interface, entry) { "" } else { &entry.name };
            let source = self.input.vertex_sources.get(variant);
            let mut types = Types::new(&mut self.scope, self.draft);
            let buffers = vertex::define(entry, owner, self.input.attributes, source, &mut types)?;
            if self.texts.has_wgsl() || self.texts.has_spirv() {
                self.add_slots(&buffers);
            }
            if self.texts.has_wgsl() {
                let setter = functions.snake(&format!("set_{owner}_vertex_buffers"));
                self.draft.item(&setters::vertex_buffers(&setter, &buffers));
            }
            all.push(buffers);
        }
        Ok(all)
    }

    fn add_slots(&mut self, buffers: &[VertexBuffer]) {
        for (slot, buffer) in buffers.iter().enumerate() {
            let (name, ty) = (self.constants.screaming(&format!("{}_slot", buffer.label)), quoted(&buffer.ty));
            self.draft.item(&format!(
                "/// The slot of the buffer of {ty}, on wgpu and Vulkan.\npub const {name}: u32 = {slot};\n"
            ));
        }
    }

    fn add_workgroup_size(&mut self) {
        let mut sizes = self.interface.entry_points.iter().filter_map(|entry| entry.workgroup_size);
        if let (Some(size), None) = (sizes.next(), sizes.next())
            && !self.constants.is_taken("WORKGROUP_SIZE")
        {
            self.draft
                .item(&format!("/// The default workgroup size.\npub const WORKGROUP_SIZE: [u32; 3] = {size:?};\n"));
        }
    }

    /// Adds the stages and their pipelines. Several pipelines are put in a module each.
    fn add_pipelines(
        &mut self,
        entry_points: &EntryPoints<'_>,
        contents: &[Option<Contents>],
        vertex_buffers: &[Vec<VertexBuffer>],
    ) -> Vec<ProgramConstant> {
        let pipelines = pipelines::partition(self.interface);
        let mut programs = Vec::new();
        let mut homes = vec![String::new(); self.interface.entry_points.len()];
        for pipeline in &pipelines {
            let module = (pipelines.len() > 1).then(|| self.scope.names.snake(&pipeline.label));
            if let Some(name) = &module {
                self.draft.open(name, &format!("The pipeline {}.", quoted(&pipeline.label)));
                self.draft.item("use super::*;\n");
                for &entry in &pipeline.entry_points {
                    homes[entry] = format!("{name}::");
                }
            }
            let mut groups = groups::Groups::default();
            if self.texts.has_wgsl() {
                groups = groups::add(pipeline, &self.interface.resources, contents, self.draft);
            }
            if self.texts.has_spirv() {
                vulkan::add(self.program, pipeline, self.draft);
            }
            entry_points.add_origin(self.input.path, pipeline, &groups, vertex_buffers, self.draft);
            entry_points.add_program(pipeline, self.draft);
            if module.is_some() {
                self.draft.close();
            }
            programs.push(ProgramConstant { module, is_unpaired: entry_points.is_unpaired(pipeline) });
        }
        entry_points.add_constants(vertex_buffers, &homes, self.draft);
        programs
    }
}
