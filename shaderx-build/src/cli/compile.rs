//! `shaderx compile`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use serde::Serialize;
use shaderx::compiler::driver::{self, AppleCompiler, ApplePlatform, Job, Loaded, Recipe, parallel_map};
use shaderx::compiler::model::{Interface, Program, WgslFeature};
use shaderx::compiler::{Diagnostic, Location, Target};

use super::inputs::{self, Input};
use super::{SettingArguments, Terminal, outcome};
use crate::names::{self, Declared};
use crate::{Report, files, metallib};

/// Rises when a key of the reflection goes or changes its meaning, but not when one is added.
const REFLECTION_VERSION: u32 = 1;

#[derive(clap::Args)]
pub struct Arguments {
    /// Files and folders. Files with one stem in one folder are linked as a program
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The languages to write [default: both]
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
    let names = [PossibleValue::new("wgsl"), PossibleValue::new("msl").alias("metal")];
    PossibleValuesParser::new(names).try_map(|name| match name.as_str() {
        "wgsl" => Ok(Target::Wgsl),
        "msl" | "metal" => Ok(Target::Msl),
        _ => Err("not a target"),
    })
}

/// What became of one program.
#[derive(Default)]
struct Compiled<'a> {
    apple: Option<&'a AppleCompiler>,
    errors: Vec<Diagnostic>,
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
    let recipes: Vec<Recipe> = programs.iter().map(recipe).collect();

    let progress = terminal.progress(programs.iter().map(Vec::len).sum());
    let loaded = Recipe::load_all(&recipes.iter().collect::<Vec<_>>(), &driver::to_spirv);
    let results = parallel_map(loaded.into_iter().zip(&programs).collect(), |(loaded, files)| {
        let compiled = Compiled::new(loaded, files, apple.as_ref());
        progress.advance(files.len());
        compiled
    });

    errors.extend(results.iter().flat_map(|compiled| compiled.errors.iter().cloned()));
    if errors.is_empty() {
        errors = names::check(&settings, &results.iter().flat_map(|compiled| &compiled.declared).collect::<Vec<_>>());
    }
    if let Some(path) = &arguments.depfile {
        errors.extend(make_rule(&results).and_then(|rule| files::write(path, rule.as_bytes())).err());
    }
    outcome(errors)
}

impl<'a> Compiled<'a> {
    fn new(loaded: Loaded<'_>, files: &[Input], apple: Option<&'a AppleCompiler>) -> Self {
        let mut compiled = Self { apple, ..Self::default() };
        match loaded.translate() {
            Ok(program) => compiled.add(program, &loaded, files),
            Err(errors) if files.len() == 1 => compiled.fail(errors, files),
            Err(errors) => compiled.add_alone(&loaded, files, errors),
        }
        let sources = loaded.into_dependencies().into_iter().filter(|file| file.digest.is_some());
        compiled.sources = sources.map(|file| file.path).collect();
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
            let mut errors: Vec<Diagnostic> = program.code[module].refusals().cloned().collect();
            errors.extend(self.write(&program, module, file).err());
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

    fn write(&mut self, program: &Program, module: usize, file: &Input) -> Result<(), Diagnostic> {
        let code = &program.code[module];
        let (wgsl, msl) = (code.built_wgsl(), code.built_msl());
        let reflection = Reflection {
            version: REFLECTION_VERSION,
            module,
            wgsl_features: wgsl.map(|wgsl| &*wgsl.features),
            msl_version: msl.map(|msl| msl.version),
            interface: &program.interface,
        };
        let json =
            serde_json::to_string_pretty(&reflection).map_err(|error| Diagnostic::new(error.to_string()))? + "\n";
        let outputs = [
            ("wgsl", wgsl.map(|wgsl| wgsl.source.as_bytes())),
            ("metal", msl.map(|msl| msl.source.as_bytes())),
            ("metallib", msl.and_then(|msl| msl.library.as_deref())),
            ("json", Some(json.as_bytes())),
        ];
        for (extension, contents) in outputs {
            let Some(contents) = contents else { continue };
            let path = file.output_with(extension);
            files::write(&path, contents)?;
            self.outputs.push(path);
        }
        Ok(())
    }
}

/// The contents of a `.json` file.
#[derive(Serialize)]
struct Reflection<'a> {
    version: u32,
    /// Which of the program's modules the file is.
    module: usize,
    wgsl_features: Option<&'a [WgslFeature]>,
    msl_version: Option<(u8, u8)>,
    #[serde(flatten)]
    interface: &'a Interface,
}

fn make_rule(results: &[Compiled<'_>]) -> Result<String, Diagnostic> {
    let words =
        |paths: BTreeSet<&PathBuf>| paths.into_iter().map(|path| make_word(path)).collect::<Result<Vec<_>, _>>();
    let outputs = words(results.iter().flat_map(|compiled| &compiled.outputs).collect())?;
    let sources = words(results.iter().flat_map(|compiled| &compiled.sources).collect())?;
    Ok(format!("{}: {}\n", outputs.join(" "), sources.join(" ")))
}

fn make_word(path: &Path) -> Result<String, Diagnostic> {
    let text = path.to_string_lossy();
    if text.contains(char::is_control) {
        return Err(Diagnostic::new(format!("a dependency file cannot hold the name {text:?}")));
    }
    let text = text.replace('$', "$$").replace(' ', "\\ ").replace('#', "\\#");
    Ok(if cfg!(windows) { text } else { text.replace(':', "\\:") })
}
