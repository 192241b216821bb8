//! `shaderx compile`.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use shaderx::compiler::driver::{self, AppleCompiler, ApplePlatform, Job, Loaded, Recipe, parallel_map};
use shaderx::compiler::model::Program;
use shaderx::compiler::{Diagnostic, Location, Target};

use super::inputs::{self, Input};
use super::{SettingArguments, Terminal, depfile, outcome, outputs};
use crate::names::{self, Declared};
use crate::{Report, metallib, report};

#[derive(clap::Args)]
pub struct Arguments {
    /// Files and folders. Files with one stem in one folder are linked as a program
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The languages to write [default: wgsl,msl]
    #[arg(long = "target", value_name = "TARGET", value_delimiter = ',', value_parser = target_parser())]
    targets: Vec<Target>,
    /// Where to write. Paths below a folder argument are kept
    #[arg(short, long, value_name = "DIR", default_value = ".")]
    out_dir: PathBuf,
    /// Writes a Makefile rule with the outputs and every file that they were made from
    #[arg(long, value_name = "FILE")]
    depfile: Option<PathBuf>,
    /// Also runs Apple's compiler, for this Rust target: x.frag gives x.frag.metallib
    #[arg(long, value_name = "TRIPLE", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = MACOS, value_parser = platform)]
    metallib: Option<ApplePlatform>,
    #[command(flatten)]
    settings: SettingArguments,
}

const MACOS: &str = "aarch64-apple-darwin";

fn platform(target: &str) -> Result<ApplePlatform, &'static str> {
    ApplePlatform::of(target).ok_or("name one of Apple's targets that has Metal, such as aarch64-apple-ios")
}

fn target_parser() -> impl TypedValueParser<Value = Target> {
    let names = [PossibleValue::new("wgsl"), PossibleValue::new("msl").alias("metal"), PossibleValue::new("spirv")];
    PossibleValuesParser::new(names).try_map(|name| match name.as_str() {
        "wgsl" => Ok(Target::Wgsl),
        "msl" | "metal" => Ok(Target::Msl),
        "spirv" => Ok(Target::Spirv),
        _ => Err("not a target"),
    })
}

/// What became of one program.
#[derive(Default)]
struct Compiled<'a> {
    apple: Option<&'a AppleCompiler>,
    errors: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
    outputs: Vec<PathBuf>,
    sources: Vec<PathBuf>,
    declared: Vec<Declared>,
}

pub fn run(arguments: &Arguments, terminal: &Terminal) -> Result<(), Report> {
    let settings = arguments.settings.settings(&arguments.targets)?;
    let options = settings.options()?;
    let platform = arguments.metallib.or(ApplePlatform::of(MACOS).filter(|_| settings.metallib == Some(true)));
    let apple = platform.map(AppleCompiler::find).transpose()?;
    let mut errors = Vec::new();
    let programs = inputs::programs(&arguments.paths, &arguments.out_dir, &settings, &mut errors);
    let recipe = |files: &Vec<Input>| Recipe {
        jobs: files.iter().map(|file| Job { folder: file.folder.clone(), ..settings.job(&file.path) }).collect(),
        options: options.clone(),
    };

    let progress = terminal.progress(programs.iter().map(Vec::len).sum());
    let mut results = Vec::new();
    for batch in driver::batches(&programs, Vec::len) {
        let recipes: Vec<Recipe> = batch.iter().map(recipe).collect();
        let loaded = Recipe::load_all(&recipes.iter().collect::<Vec<_>>(), &driver::to_spirv);
        results.extend(parallel_map(loaded.into_iter().zip(batch).collect(), |(loaded, files)| {
            let compiled = Compiled::new(loaded, files, apple.as_ref());
            progress.advance(files.len());
            compiled
        }));
    }
    drop(progress);

    terminal.warn(&report::once_each(results.iter().flat_map(|it| it.warnings.clone()).collect()), Path::new(""));
    errors.extend(results.iter().flat_map(|compiled| compiled.errors.iter().cloned()));
    if errors.is_empty() {
        errors = names::check(&settings, &results.iter().flat_map(|compiled| &compiled.declared).collect::<Vec<_>>());
    }
    if let Some(path) = &arguments.depfile {
        let outputs = results.iter().flat_map(|compiled| &compiled.outputs);
        errors.extend(depfile::write(path, outputs, results.iter().flat_map(|compiled| &compiled.sources)).err());
    }
    outcome(errors)
}

impl<'a> Compiled<'a> {
    fn new(loaded: Loaded<'_>, files: &[Input], apple: Option<&'a AppleCompiler>) -> Self {
        let mut compiled = Self { apple, warnings: loaded.warnings().collect(), ..Self::default() };
        match loaded.translate() {
            Ok(program) => compiled.add(program, &loaded, files),
            Err(errors) if files.len() == 1 => compiled.fail(errors, files),
            Err(errors) => compiled.add_alone(&loaded, files, errors),
        }
        let sources = loaded.dependencies().filter(|file| file.digest.is_some());
        compiled.sources = sources.map(|file| file.path.clone()).collect();
        compiled
    }

    /// Makes what it can of each file of a program that gave these errors.
    fn add_alone(&mut self, loaded: &Loaded<'_>, files: &[Input], mut of_program: Vec<Diagnostic>) {
        for (index, file) in files.chunks(1).enumerate() {
            let alone = loaded.only(index);
            match alone.translate() {
                Ok(program) => self.add(program, &alone, file),
                Err(errors) => {
                    of_program.retain(|error| !errors.contains(error));
                    self.fail(errors, file);
                }
            }
        }
        self.fail(of_program, files);
    }

    fn add(&mut self, mut program: Program, loaded: &Loaded<'_>, files: &[Input]) {
        if let Some(apple) = self.apple {
            self.fail(metallib::add_libraries(apple, &mut [(&mut program, loaded)], None).concat(), files);
        }
        for (module, file) in files.iter().enumerate() {
            let mut errors: Vec<Diagnostic> =
                program.code[module].refusals().map(|refusal| loaded.with_includes(refusal.clone())).collect();
            errors.extend(outputs::write(&program, module, file, &mut self.outputs));
            self.fail(errors, &files[module..=module]);
        }
        self.declared.push(Declared::of(&[program]));
    }

    /// An error in an included file, or in the source behind some SPIR-V, does not say which shaders failed.
    fn fail(&mut self, errors: Vec<Diagnostic>, files: &[Input]) {
        for mut error in errors {
            let mut places = error.location.iter().chain(error.related.iter().map(|(location, _)| location));
            if !places.any(|place| files.iter().any(|file| file.path == place.path)) {
                let remark = |file: &Input| (Location::in_file(&file.path), "in this shader".to_owned());
                error.related.extend(files.iter().map(remark));
            }
            self.errors.push(error);
        }
    }
}
