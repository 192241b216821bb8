//! The module of one program.

use shaderx::compiler::Diagnostic;
use shaderx::compiler::model::{Interface, Program, Role, Stage};

use super::code::Code;
use super::names::{Names, quoted};
use super::outline::Outline;
use super::pipelines::{self, Pipeline};
use super::stages::{self, Stages};
use super::structs::Scope;
use super::types::{Contents, Types};
use super::variants::{self, Family};
use super::vertex::{self, VertexBuffer};
use super::{ProgramInput, constants, groups, metal};

/// Metal's limit for one function, vertex buffers included.
const METAL_BUFFER_SLOTS: usize = 31;

/// What the module of one interface offers to the variant selector.
pub struct Exports {
    /// The constant of each entry point.
    pub stages: Vec<String>,
    /// The module of each pipeline, or nothing if there is only one.
    pub pipelines: Vec<String>,
}

pub fn outline(input: &ProgramInput<'_>, code: &Code<'_>, stem: &str) -> Result<Outline, Diagnostic> {
    let mut outline = Outline::default();
    outline.item("use ::shaderx::host;\n");
    if input.defines.is_empty() {
        Module::new(input, code, &input.variants[0], &mut outline).add_items(0)?;
    } else {
        add_families(input, code, &mut outline)?;
    }
    code.add_module(stem, input.reload, &mut outline);
    Ok(outline)
}

/// The default variant's items go in the program's module, and each other family's in a child.
fn add_families(input: &ProgramInput<'_>, code: &Code<'_>, outline: &mut Outline) -> Result<(), Diagnostic> {
    let (families, family_of) = Family::group(input.variants);
    let mut default = Module::new(input, code, &families[0].program, outline);
    let exports = default.add_items(0)?;
    let mut names = default.scope.names;

    let mut prefixes = vec![String::new()];
    for Family { program, first } in &families[1..] {
        let label = variants::label(input.defines, *first);
        let name = names.snake(&label);
        outline.open(&name, &format!("The variants with the interface of {}.", quoted(&label)));
        outline.item("use super::{code, host};\n");
        let own = Module::new(input, code, program, outline).add_items(*first)?;
        if (&own.stages, &own.pipelines) != (&exports.stages, &exports.pipelines) {
            return Err(Diagnostic::new(format!("the variant `{label}` has other entry points than the default"))
                .help("make it a program of its own"));
        }
        outline.close();
        prefixes.push(name + "::");
    }
    let prefixes: Vec<&str> = family_of.iter().map(|&family| &*prefixes[family]).collect();
    variants::add_selector(input, code, &exports, &prefixes, &mut names, outline);
    Ok(())
}

/// Writes the items of one interface.
struct Module<'a> {
    input: &'a ProgramInput<'a>,
    code: &'a Code<'a>,
    program: &'a Program,
    interface: &'a Interface,
    scope: Scope,
    constants: Names,
    outline: &'a mut Outline,
}

impl<'a> Module<'a> {
    fn new(input: &'a ProgramInput<'a>, code: &'a Code<'a>, program: &'a Program, outline: &'a mut Outline) -> Self {
        let interface = &program.interface;
        let mut names = Names::reserving(&["code", "host", "metal"]);
        for resource in &interface.resources {
            names.reserve(format!("set{}", resource.set));
        }
        Self {
            input,
            code,
            program,
            interface,
            scope: Scope::new(names),
            constants: Names::reserving(&["PROGRAM"]),
            outline,
        }
    }

    /// The shader's own names come first wherever a generated one can give way.
    fn add_items(&mut self, variant: usize) -> Result<Exports, Diagnostic> {
        let stages = Stages::new(self.program, variant, &mut self.constants);
        constants::add_constants(&self.interface.constants, &mut self.constants, self.outline);
        let contents = self.add_buffer_contents()?;
        let vertex_buffers = self.add_vertex_buffers()?;
        constants::add_overrides(&self.interface.overrides, &mut self.scope.names, self.outline);
        stages.add_constants(self.code, &vertex_buffers, self.outline);
        self.add_workgroup_size();
        let pipelines = self.add_pipelines(&stages, &contents);
        if self.code.has_msl() {
            self.check_metal_slots(&vertex_buffers)?;
            metal::add(self.interface, &vertex_buffers, self.outline);
        }
        Ok(Exports { stages: stages.names, pipelines })
    }

    /// What each resource holds, if it is a buffer that a built target binds.
    fn add_buffer_contents(&mut self) -> Result<Vec<Option<Contents>>, Diagnostic> {
        let mut types = Types { scope: &mut self.scope, outline: self.outline };
        let contents = self.interface.resources.iter().map(|resource| match resource.role {
            Role::BufferSizes { .. } if !self.code.has_msl() => Ok(None),
            Role::DrawParameters if !self.code.has_wgsl() => Ok(None),
            _ => types.contents(resource),
        });
        contents.collect()
    }

    /// The buffers of each entry point.
    fn add_vertex_buffers(&mut self) -> Result<Vec<Vec<VertexBuffer>>, Diagnostic> {
        let mut all = Vec::new();
        for entry in &self.interface.entry_points {
            let mut buffers = Vec::new();
            if entry.stage == Stage::Vertex {
                let sole = stages::is_sole(self.interface, entry);
                let prefix = if sole { String::new() } else { Names::default().camel(&entry.name) };
                let mut types = Types { scope: &mut self.scope, outline: self.outline };
                buffers = vertex::define(entry, &prefix, self.input.attributes, &mut types)?;
            }
            for (slot, buffer) in buffers.iter().enumerate().filter(|_| self.code.has_wgsl()) {
                let (name, ty) = (self.constants.screaming(&format!("{}_slot", buffer.label)), quoted(&buffer.ty));
                self.outline
                    .item(&format!("/// The wgpu slot of the buffer of {ty}.\npub const {name}: u32 = {slot};\n"));
            }
            all.push(buffers);
        }
        Ok(all)
    }

    fn add_workgroup_size(&mut self) {
        let mut sizes = self.interface.entry_points.iter().filter_map(|entry| entry.workgroup_size);
        if let (Some(size), None) = (sizes.next(), sizes.next())
            && !self.constants.is_taken("WORKGROUP_SIZE")
        {
            self.outline
                .item(&format!("/// The default workgroup size.\npub const WORKGROUP_SIZE: [u32; 3] = {size:?};\n"));
        }
    }

    /// Returns the names of the modules that several pipelines are put in.
    fn add_pipelines(&mut self, stages: &Stages<'_>, contents: &[Option<Contents>]) -> Vec<String> {
        let pipelines = pipelines::partition(self.interface);
        if let [only] = &pipelines[..] {
            self.add_pipeline(only, stages, contents);
            return Vec::new();
        }
        let add_module = |pipeline: &Pipeline| {
            let name = self.scope.names.snake(&pipeline.label);
            self.outline.open(&name, &format!("The pipeline {}.", quoted(&pipeline.label)));
            self.outline.item("use super::*;\n");
            self.add_pipeline(pipeline, stages, contents);
            self.outline.close();
            name
        };
        pipelines.iter().map(add_module).collect()
    }

    fn add_pipeline(&mut self, pipeline: &Pipeline, stages: &Stages<'_>, contents: &[Option<Contents>]) {
        let groups = if self.code.has_wgsl() {
            groups::add(pipeline, &self.interface.resources, contents, self.outline)
        } else {
            groups::Groups::default()
        };
        stages.add_program(self.input.path, pipeline, &groups, self.outline);
    }

    fn check_metal_slots(&self, vertex_buffers: &[Vec<VertexBuffer>]) -> Result<(), Diagnostic> {
        let most = vertex_buffers.iter().map(Vec::len).max().unwrap_or(0);
        let needed = self.interface.first_vertex_buffer_slot as usize + most;
        if most == 0 || needed <= METAL_BUFFER_SLOTS {
            return Ok(());
        }
        let message = format!(
            "with its vertex buffers, the program needs {needed} buffer slots, and Metal has {METAL_BUFFER_SLOTS}"
        );
        Err(Diagnostic::new(message)
            .help("make a descriptor set an argument buffer, with the setting `argument-buffers`"))
    }
}
