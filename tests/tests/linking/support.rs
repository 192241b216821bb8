//! Builds a program from source text, and draws with it.

use std::fs;
use std::path::Path;

use rspirv::spirv::Op;
use shaderx::compiler::driver::{self, Job};
use shaderx::compiler::model::{Program, Resource};
use shaderx::compiler::{self, Diagnostic, Module, Options, Target};
use shaderx_tests::gpu::{Content, Platform, Readback, Workload, vulkan};
use shaderx_tests::shader::{self, Failure};
use shaderx_tests::{spirv, verdict};

pub type Pixel = [f32; 4];

pub struct Built {
    modules: Vec<Module>,
    options: Options,
    pub program: Program,
    /// What the buffers with these names hold in a draw.
    pub buffers: Vec<(&'static str, Vec<u32>)>,
}

/// The text of a file in `cases/linking`.
pub fn case(name: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("cases/linking").join(name)).unwrap()
}

/// Reads files, each given as its name and its text.
pub fn read(files: &[(&str, &str)]) -> Vec<Module> {
    let folder = tempfile::tempdir().unwrap();
    let mut jobs = Vec::new();
    for (name, text) in files {
        fs::write(folder.path().join(name), text).unwrap();
        jobs.push(Job::new(folder.path().join(name)));
    }
    driver::compile(&jobs).into_iter().map(|outcome| outcome.module.unwrap()).collect()
}

pub fn try_build(files: &[(&str, &str)]) -> Result<Program, Vec<Diagnostic>> {
    compiler::translate(&read(files), &Options::default())
}

#[track_caller]
pub fn build(files: &[(&str, &str)]) -> Built {
    Built::validated(read(files), Options::default()).unwrap()
}

/// The one error of a program that does not link.
#[track_caller]
pub fn link_error(files: &[(&str, &str)]) -> Diagnostic {
    let Err(mut errors) = try_build(files) else { panic!("it links") };
    assert_eq!(errors.len(), 1, "{errors:#?}");
    errors.remove(0)
}

pub fn line_of(error: &Diagnostic) -> u32 {
    error.location.as_ref().unwrap().line.unwrap()
}

pub fn pixels(readback: &Readback) -> Vec<Pixel> {
    bytemuck::pod_collect_to_vec(&readback.colors[&0])
}

/// A trace declares every capability that any module could need. Lavapipe lacks some, and needs none declared.
fn without_capabilities(words: &[u32]) -> Vec<u32> {
    spirv::replace_instructions(words, |op, _| matches!(op, Op::Capability | Op::Extension).then(Vec::new))
}

impl Built {
    /// A program whose code the validators of both targets accept.
    pub fn validated(modules: Vec<Module>, options: Options) -> Result<Self, Failure> {
        let program = shader::guard(|| compiler::translate(&modules, &options))?;
        for verdict in verdict::judge(&program.code.iter().map(Ok).collect::<Vec<_>>()) {
            for outcome in verdict.into_values() {
                outcome?;
            }
        }
        for module in &modules {
            spirv::validate_passes(module, &options).map_err(Failure::Fault)?;
        }
        Ok(Self { modules, options, program, buffers: Vec::new() })
    }

    pub fn resource(&self, name: &str) -> &Resource {
        let resources = &self.program.interface.resources;
        resources.iter().find(|resource| resource.name == name).unwrap_or_else(|| panic!("{name}: {resources:#?}"))
    }

    /// The names of the entry points of each pair.
    pub fn pair_names(&self) -> Vec<[&str; 2]> {
        let interface = &self.program.interface;
        let name = |index: usize| interface.entry_points[index].name.as_str();
        interface.pairs.iter().map(|pair| [name(pair.vertex), name(pair.fragment)]).collect()
    }

    /// Each module as a target's passes leave it. Only a program of one file is traced as it was linked.
    pub fn lowered(&self, target: Target) -> Vec<Vec<u32>> {
        let lowered = |module| {
            let (_, words) = compiler::trace(module, &self.options, target).unwrap().pop().unwrap();
            without_capabilities(&words)
        };
        self.modules.iter().map(lowered).collect()
    }

    /// A draw with the pair at this index, or a dispatch if there is no pair.
    pub fn workload<'a>(&'a self, pair: usize, spirv: &'a [Vec<u32>]) -> Workload<'a> {
        let interface = &self.program.interface;
        let entry_points = shaderx_tests::render::pipelines(interface).remove(pair);
        let spirv: Vec<&[u32]> = spirv.iter().map(Vec::as_slice).collect();
        let mut workload = Workload::new(interface, &entry_points, &spirv).unwrap();
        for (name, words) in &self.buffers {
            let index = interface.resources.iter().position(|resource| resource.name == *name).expect(name);
            workload.contents[index] = vec![Content::Buffer(bytemuck::cast_slice(words).to_vec())];
        }
        workload
    }

    /// Asserts that a pair draws this colour alone: in WGSL, and for one file also as lowered for Metal.
    #[track_caller]
    pub fn assert_draws(&self, pair: usize, color: Pixel) {
        let no_spirv = vec![Vec::new(); self.modules.len()];
        let mut pictures = Vec::new();
        for platform in Platform::ALL {
            let picture = platform.run_wgsl(&self.workload(pair, &no_spirv), &self.program).unwrap();
            pictures.push((platform.to_string(), picture));
        }
        if self.modules.len() == 1 {
            pictures.push(("Metal".to_owned(), vulkan::run(&self.workload(pair, &self.lowered(Target::Msl))).unwrap()));
        }
        for (target, picture) in pictures {
            let drawn: Vec<Pixel> = pixels(&picture).into_iter().filter(|pixel| *pixel != [0.0; 4]).collect();
            assert!(drawn.len() > 100, "{target}: {:?} draws next to nothing", self.pair_names()[pair]);
            for pixel in drawn {
                let is_close = pixel.iter().zip(color).all(|(drawn, wanted)| (drawn - wanted).abs() < 1e-3);
                assert!(is_close, "{target}: {:?} draws {pixel:?}, not {color:?}", self.pair_names()[pair]);
            }
        }
    }
}
