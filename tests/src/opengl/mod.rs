//! Holds OpenGL's GLSL to Mesa: the unchanged source there, against the WGSL on wgpu.

mod partner;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use shaderx::compiler::driver::{self, FileName, GlslDialect, Job, Language, read_text};
use shaderx::compiler::model::{Program, Stage};
use shaderx::compiler::{self, Module, Options};

use crate::gpu::opengl::{self, Surface};
use crate::gpu::{Platform, Workload};
use crate::render::{self, Agreement};
use crate::shader::{self, Failure};
use crate::spirv;

/// One shader file, as shaderx has read it.
#[derive(Clone)]
pub struct Source {
    /// The file.
    pub path: PathBuf,
    /// Its stage.
    pub stage: Stage,
    /// What it holds.
    pub text: String,
    /// The module, or why there is none.
    pub module: Result<Module, Failure>,
    /// It tells the runners which resources are written, and which textures are one-dimensional.
    spirv: Vec<u32>,
}

/// A job for OpenGL's GLSL.
pub fn job(path: impl Into<PathBuf>) -> Job {
    Job { glsl: GlslDialect::Opengl, ..Job::new(path) }
}

fn stage_of(path: &Path) -> Option<Stage> {
    FileName::of(path).filter(|name| name.language == Language::Glsl)?.stage
}

/// The GLSL files in and below a folder, in order.
pub fn files(folder: &Path) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for entry in folder.read_dir().unwrap_or_else(|error| panic!("{}: {error}", folder.display())).flatten() {
        if entry.path().is_dir() {
            found.append(&mut files(&entry.path()));
        } else if stage_of(&entry.path()).is_some() {
            found.push(entry.path());
        }
    }
    found.sort();
    found
}

impl Source {
    /// Has shaderx read the files.
    pub fn read_all(paths: &[PathBuf]) -> Vec<Self> {
        Self::read_jobs(&paths.iter().map(job).collect::<Vec<_>>())
    }

    /// The same with settings of the caller's.
    pub fn read_jobs(jobs: &[Job]) -> Vec<Self> {
        let binaries = driver::to_spirv(&jobs.iter().collect::<Vec<_>>());
        let modules = driver::compile_with(jobs, &|_| binaries.clone());
        let mut sources = Vec::new();
        for ((Job { path, .. }, binary), outcome) in jobs.iter().zip(&binaries).zip(modules) {
            sources.push(Self {
                path: path.clone(),
                stage: stage_of(path).expect("a GLSL file"),
                text: read_text(path).unwrap_or_default(),
                module: shader::guard(|| outcome.module),
                spirv: binary.module.as_ref().map(|binary| spirv::words(&binary.spirv)).unwrap_or_default(),
            });
        }
        sources
    }
}

/// Links and translates the shaders of one program.
pub fn translate(sources: &[Source], options: &Options) -> Result<Program, Failure> {
    let modules = sources.iter().map(|source| source.module.clone()).collect::<Result<Vec<_>, _>>()?;
    shader::guard(|| compiler::translate(&modules, options))
}

/// Groups the files of one stem, and writes a partner into `folder` for each lone vertex or fragment stage.
pub fn programs(sources: Vec<Source>, folder: &Path) -> Vec<Vec<Source>> {
    let mut by_stem = BTreeMap::<_, Vec<Source>>::new();
    for source in sources {
        let stem = source.path.with_file_name(FileName::of(&source.path).map_or("", |name| name.stem));
        by_stem.entry((stem, source.stage == Stage::Compute)).or_default().push(source);
    }
    let mut programs: Vec<Vec<Source>> = by_stem.into_values().collect();
    let (mut lone, mut paths) = (Vec::new(), Vec::new());
    for (index, program) in programs.iter().enumerate() {
        if let [source] = &program[..]
            && let Some((extension, text)) = partner::of(source)
        {
            paths.push(folder.join(format!("partner{index}.{extension}")));
            std::fs::write(&paths[lone.len()], text).expect("a writable folder");
            lone.push(index);
        }
    }
    for (index, partner) in lone.into_iter().zip(Source::read_all(&paths)) {
        programs[index].push(partner);
    }
    programs
}

/// Why Mesa will not run the shaders, if it will not.
pub fn link_on_mesa(sources: &[Source]) -> Result<opengl::Program, String> {
    opengl::Program::link(&sources.iter().map(|source| (source.stage, source.text.as_str())).collect::<Vec<_>>())
}

/// Compares the pictures and the stores of a program of one pipeline.
pub fn compare(sources: &[Source], program: &Program, surface: Surface) -> Result<Agreement, String> {
    let spirv: Vec<&[u32]> = sources.iter().map(|source| &source.spirv[..]).collect();
    let entry_points = render::pipelines(&program.interface).pop().ok_or("the stages make no pipeline")?;
    let mut workload = Workload::new(&program.interface, &entry_points, &spirv)?;
    opengl::fill_as_host(&mut workload);
    workload.clockwise = surface == Surface::Texture;
    let expected = link_on_mesa(sources).map_err(|log| format!("Mesa refuses it: {log}"))?.run(&workload, surface)?;
    workload.compare(&expected, &Platform::Native.run_wgsl(&workload, program)?)?;
    Ok(if workload.left_a_mark(&expected) { Agreement::Marked } else { Agreement::Blank })
}
