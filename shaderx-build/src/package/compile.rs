//! Compiles the programs that are out of date, many together, and writes their Rust.

use std::path::Path;

use rustc_hash::FxHashSet;
use shaderx::compiler::Diagnostic;
use shaderx::compiler::driver::{
    self, AppleCompiler, Blueprint, CollectVec, Dependency, Digest, Loaded, Places, Recipe, SpirvSource, parallel_map,
    sort_unique,
};
use shaderx::compiler::model::Program;

use super::Package;
use super::comments::CommentReader;
use super::vertex_layout::{self, VertexLayout};
use crate::cache::{Cache, Record};
use crate::codegen::{self, ProgramInput, RustSettings};
use crate::names::{self, Declared};
use crate::plan::{Plan, Planned};
use crate::settings::Settings;
use crate::variants::Variants;
use crate::{files, metallib, report};

/// A program's record with its line for the cache, or its errors with the files that it was read from.
pub type Compiled = Result<(Record, String), (Vec<Diagnostic>, Vec<Dependency>)>;

type Translation = Result<Program, Vec<Diagnostic>>;

/// Compiles each program under its cache key. The outer errors are in the settings, and come before any work.
pub fn programs(
    package: &Package,
    plan: &Plan,
    programs: &[(&Planned, Digest)],
    spirv: SpirvSource<'_>,
    out_dir: &Path,
) -> Result<Vec<Compiled>, Vec<Diagnostic>> {
    let comments = CommentReader::default();
    let tasks = programs.iter().map(|&(program, key)| Task::new(package, plan, program, key, &comments));
    let tasks: Vec<Task<'_>> = tasks.collect::<Result<_, _>>().map_err(|error| vec![error])?;
    let batches = driver::batches(&tasks, |task| task.recipes.iter().map(|recipe| recipe.jobs.len()).sum());
    Ok(batches.into_iter().flat_map(|tasks| batch(package, tasks, spirv, out_dir)).collect_vec())
}

fn batch(package: &Package, tasks: &[Task<'_>], spirv: SpirvSource<'_>, out_dir: &Path) -> Vec<Compiled> {
    // Variants are spread over the cores as programs are, since one program may have them all.
    let recipes = tasks.iter().flat_map(|task| &task.recipes).collect_vec();
    let loaded = Recipe::load_all(&recipes, spirv);
    let mut translations = parallel_map(loaded.iter().collect_vec(), Loaded::translate_for_all_targets);
    if let Some(apple) = &package.apple {
        let wanted = tasks.iter().flat_map(|task| task.recipes.iter().map(|_| task.settings.metallib == Some(true)));
        let mut chosen =
            translations.iter_mut().zip(&loaded).zip(wanted).filter(|(_, is)| *is).map(|(it, _)| it).collect_vec();
        add_libraries(apple, &mut chosen, out_dir);
    }
    let mut variants = translations.into_iter().zip(loaded);
    let with_variants = |task| (task, variants.by_ref().take(Task::recipe_count(task)).unzip());
    let finish = |(task, (translations, loaded)): (&Task<'_>, _)| task.finish(translations, loaded, out_dir);
    parallel_map(tasks.iter().map(with_variants).collect_vec(), finish)
}

/// A translation that Apple's compiler refuses becomes its errors.
fn add_libraries(apple: &AppleCompiler, variants: &mut Vec<(&mut Translation, &Loaded<'_>)>, out_dir: &Path) {
    variants.retain(|(translation, _)| translation.is_ok());
    let mut programs = variants.iter_mut().filter_map(|(it, loaded)| Some((it.as_mut().ok()?, *loaded))).collect_vec();
    let errors = metallib::add_libraries(apple, &mut programs, Some(&out_dir.join("shaderx/metallib")));
    for ((translation, _), errors) in variants.iter_mut().zip(errors) {
        if !errors.is_empty() {
            **translation = Err(errors);
        }
    }
}

struct Task<'a> {
    places: &'a Places,
    comments: &'a CommentReader,
    program: &'a Planned,
    key: Digest,
    settings: Settings,
    variants: Variants,
    /// With paths from the package root, and without any variant's defines.
    base: Recipe,
    /// One for each variant, and then those of the vertex layout.
    recipes: Vec<Recipe>,
    vertex_layout: Option<VertexLayout>,
    rust: RustSettings,
}

impl<'a> Task<'a> {
    fn new(
        package: &'a Package,
        plan: &Plan,
        program: &'a Planned,
        key: Digest,
        comments: &'a CommentReader,
    ) -> Result<Self, Diagnostic> {
        let settings = plan.settings(program);
        let variants = Variants::new(&settings, &program.path)?;
        if variants.has_defines() && !program.files.iter().any(|file| file.shader.language.has_preprocessor()) {
            return Err(Diagnostic::new(format!(
                "`variants` is set for `{}`, whose language has no preprocessor",
                program.path
            ))
            .help("use overrides or specialization constants"));
        }
        let base = plan.recipe(program)?;
        let mut recipes =
            variants.combinations().iter().map(|defines| base.placed(&package.places, defines)).collect_vec();
        let mut vertex_layout = None;
        if let Some(owner) = vertex_layout::owner(plan, &settings)? {
            let layout = vertex_layout.insert(VertexLayout::new(plan, &package.places, owner, &variants)?);
            recipes.extend(layout.recipes.iter().cloned());
        }
        let rust = settings.rust()?;
        Ok(Self {
            places: &package.places,
            comments,
            program,
            key,
            settings,
            variants,
            base,
            recipes,
            vertex_layout,
            rust,
        })
    }

    fn recipe_count(&self) -> usize {
        self.recipes.len()
    }

    fn finish(&self, translations: Vec<Translation>, loaded: Vec<Loaded<'_>>, out_dir: &Path) -> Compiled {
        let warnings = report::once_each(loaded.iter().flat_map(Loaded::warnings).collect_vec());
        let mut dependencies = loaded.iter().flat_map(Loaded::dependencies).cloned().collect_vec();
        sort_unique(&mut dependencies);
        let mut errors = self.variants.check_conditions(&dependencies);
        let (mut programs, mut seen) = (Vec::new(), FxHashSet::default());
        for (index, translation) in translations.into_iter().enumerate() {
            match translation {
                Ok(program) => programs.push(program),
                Err(mut more) => {
                    more.retain(|error| seen.insert(error.clone()));
                    errors.extend(more.into_iter().map(|error| self.in_variant(error, index)));
                }
            }
        }
        if !errors.is_empty() {
            return Err((errors, dependencies));
        }
        self.write(&programs, &dependencies, warnings, out_dir).map_err(|mut error| {
            if let Some(location) = &mut error.location {
                location.path = self.places.locate(&location.path);
            }
            (vec![error], dependencies)
        })
    }

    /// Says which variant an error is in, unless it is the default.
    fn in_variant(&self, error: Diagnostic, index: usize) -> Diagnostic {
        let selection = self.variants.selection();
        match error.location.clone().filter(|_| (1..selection.choices.len()).contains(&index)) {
            Some(mut location) => {
                location.line = None;
                error.and_at(location, format!("in the variant {}", selection.label(index)))
            }
            None => error,
        }
    }

    fn write(
        &self,
        programs: &[Program],
        dependencies: &[Dependency],
        warnings: Vec<Diagnostic>,
        out_dir: &Path,
    ) -> Result<(Record, String), Diagnostic> {
        let selection = self.variants.selection();
        let (programs, owners) = programs.split_at(selection.choices.len());
        let mut declared = names::has_any(&self.settings).then(|| Declared::of(programs));
        // Settings for a folder may name attributes that only some of its programs have.
        let mut attributes = self.settings.attributes.clone();
        attributes.retain(|name, _| declared.as_ref().is_some_and(|declared| declared.attributes.contains(name)));

        let blueprint = Blueprint::new(self.base.clone(), self.variants.combinations().into_iter().zip(programs));
        let reload = files::json(&blueprint)?;
        let input = ProgramInput {
            path: &self.program.path,
            files: &self.program.files.iter().map(|file| file.shader.path.clone()).collect_vec(),
            selection: &selection,
            variants: programs,
            attributes: &attributes,
            vertex_sources: &self.vertex_layout.as_ref().map_or_else(Vec::new, |layout| layout.sources(owners)),
            rust: &self.rust,
            comments: &self.comments.read(dependencies),
            reload: Some(&reload),
        };
        let mut written = codegen::write_program(out_dir, &input)?;
        written.warnings = warnings;
        written.warnings.extend(self.variants.warn_of_untested(&self.program.path, dependencies, &self.settings));
        if let Some(declared) = &mut declared {
            declared.types = std::mem::take(&mut written.type_names);
        }
        let record = Record { dependencies: dependencies.to_vec(), written, declared };
        Cache::line(self.key, &record).map(|line| (record, line))
    }
}
