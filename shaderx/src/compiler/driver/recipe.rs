//! From a program's files to its code, for shaders that may ask which target they are compiled for.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::fingerprint::Fingerprint;
use super::{Dependency, Job, Language, Outcome, SpirvSource, compile_with};
use crate::compiler::api::translate_borrowed;
use crate::compiler::lists::CollectVec;
use crate::compiler::model::{Code, Msl, Program};
use crate::compiler::read::glsl::reached_includes;
use crate::compiler::read::job::{TARGET_MACROS, asks_for_target};
use crate::compiler::system::parallel::cores;
use crate::compiler::system::session::Warm;
use crate::compiler::{Diagnostic, Location, Module, Options, Target};

const FILES_FOR_EACH_CORE: usize = 256;

/// All that it takes to compile one program.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "hot-reload", derive(serde::Deserialize))]
pub struct Recipe {
    /// Its files.
    pub jobs: Vec<Job>,
    /// How they are translated.
    pub options: Options,
}

/// A recipe whose files have been compiled, and are ready to be linked and translated.
#[derive(Debug)]
pub struct Loaded<'a> {
    jobs: &'a [Job],
    options: &'a Options,
    /// For each file one outcome, or one for each target if the file asks for it.
    files: Vec<Vec<Arc<Outcome<Module>>>>,
}

impl Recipe {
    /// Compiles the files of all recipes together, equal jobs once, with
    /// [`to_spirv`](super::to_spirv) or what stands in for it.
    pub fn load_all<'a>(recipes: &[&'a Self], spirv: SpirvSource<'_>) -> Vec<Loaded<'a>> {
        let _warm = Warm::up_to(1);
        let files = || recipes.iter().flat_map(|recipe| recipe.jobs.iter().map(|job| (job, &recipe.options.targets)));
        let first = compile_distinct(files().map(|(job, targets)| for_target(job, targets.first())), spirv);

        let other_jobs: Vec<Vec<Job>> = (files().zip(&first))
            .map(|((job, targets), outcome)| {
                let asks = outcome.asks_for_target || job.defines.values().any(|value| asks_for_target(value));
                let targets = targets.iter().skip(1).filter(|_| asks && has_preprocessor(job));
                targets.map(|target| for_target(job, Some(target))).collect_vec()
            })
            .collect_vec();
        let mut others = compile_distinct(other_jobs.iter().flatten().cloned(), spirv).into_iter();

        let outcomes_of =
            |(first, jobs): (_, &Vec<Job>)| [first].into_iter().chain(others.by_ref().take(jobs.len())).collect_vec();
        let mut files = first.into_iter().zip(&other_jobs).map(outcomes_of);
        recipes
            .iter()
            .map(|&recipe| Loaded {
                jobs: &recipe.jobs,
                options: &recipe.options,
                files: files.by_ref().take(recipe.jobs.len()).collect_vec(),
            })
            .collect_vec()
    }
}

/// Cuts a list of programs into runs that keep all cores busy, and whose modules fit in memory together.
pub fn batches<T>(mut programs: &[T], files: impl Fn(&T) -> usize) -> Vec<&[T]> {
    let (most_files, mut batches) = (FILES_FOR_EACH_CORE * cores(), Vec::new());
    let total: usize = programs.iter().map(&files).sum();
    let even = total.div_ceil(total.div_ceil(most_files).max(1));
    while !programs.is_empty() {
        let (mut len, mut count) = (0, 0);
        while len < programs.len() && (len == 0 || count < even) {
            count += files(&programs[len]);
            len += 1;
        }
        batches.extend(programs.split_off(..len));
    }
    batches
}

fn has_preprocessor(job: &Job) -> bool {
    job.language().is_some_and(Language::has_preprocessor)
}

fn for_target(job: &Job, target: Option<&Target>) -> Job {
    let mut job = job.clone();
    job.defines.extend(target.map(|target| match target {
        Target::Wgsl => (format!("{TARGET_MACROS}WGSL"), "1".to_owned()),
        Target::Msl => (format!("{TARGET_MACROS}MSL"), "1".to_owned()),
        Target::Spirv => (format!("{TARGET_MACROS}SPIRV"), "1".to_owned()),
    }));
    job
}

fn compile_distinct(jobs: impl Iterator<Item = Job>, spirv: SpirvSource<'_>) -> Vec<Arc<Outcome<Module>>> {
    let (mut distinct, mut known) = (Vec::new(), FxHashMap::default());
    let index_of = |job: Job| {
        *known.entry(super::Digest::of(&job)).or_insert_with(|| {
            distinct.push(job);
            distinct.len() - 1
        })
    };
    let indices = jobs.map(index_of).collect_vec();
    let outcomes = compile_with(&distinct, spirv).into_iter().map(Arc::new).collect_vec();
    indices.into_iter().map(|index| Arc::clone(&outcomes[index])).collect_vec()
}

impl Loaded<'_> {
    /// The path of one of its files.
    pub fn path(&self, file: usize) -> &Path {
        &self.jobs[file].path
    }

    /// The files that were read or looked for.
    pub fn dependencies(&self) -> impl Iterator<Item = &Dependency> {
        self.files.iter().flatten().flat_map(|outcome| &outcome.dependencies)
    }

    /// What the compilers have warned of.
    pub fn warnings(&self) -> impl Iterator<Item = Diagnostic> {
        self.files.iter().flatten().flat_map(|outcome| &outcome.warnings).map(|it| self.with_includes(it.clone()))
    }

    /// Adds the lines that lead from a shader to the included file that a diagnostic is in.
    #[must_use]
    pub fn with_includes(&self, mut diagnostic: Diagnostic) -> Diagnostic {
        let Some(location) = &diagnostic.location else { return diagnostic };
        let (mut file, includes) = (&location.path, self.includes_that_reach(&location.path));
        // A file is listed after the one that includes it.
        for (path, place) in includes.iter().rev() {
            if path == file {
                diagnostic.related.push((place.clone(), "included from here".to_owned()));
                file = &place.path;
            }
        }
        diagnostic
    }

    /// The includes of the first shader that has `file` among them.
    fn includes_that_reach(&self, file: &Path) -> Vec<(PathBuf, Location)> {
        let has_file = |includes: &[(PathBuf, Location)]| includes.iter().any(|(path, _)| path == file);
        // The other languages list only what they reach. For GLSL this is the last resort.
        let mut listed = None;
        for (job, outcomes) in self.jobs.iter().zip(&self.files).filter(|(job, _)| job.path != file) {
            for (outcome, target) in outcomes.iter().zip(&self.options.targets) {
                if !outcome.dependencies.iter().any(|source| source.path == file) {
                    continue;
                }
                let reached = reached_includes(&for_target(job, Some(target)));
                if has_file(&reached) {
                    return reached;
                }
                listed = listed.or(has_file(&outcome.includes).then_some(&outcome.includes));
            }
        }
        listed.cloned().unwrap_or_default()
    }

    /// Links and translates the program.
    ///
    /// # Errors
    /// If a file does not compile, or the files or the targets do not agree. What one target
    /// refuses is in [`Program::code`] instead; see [`Code::refusals`].
    pub fn translate(&self) -> Result<Program, Vec<Diagnostic>> {
        self.translate_each_target().map_err(|errors| errors.into_iter().map(|it| self.with_includes(it)).collect_vec())
    }

    fn translate_each_target(&self) -> Result<Program, Vec<Diagnostic>> {
        let options = self.options;
        if self.files.iter().all(|outcomes| outcomes.len() == 1) {
            return translate_borrowed(&self.modules(0)?, options);
        }
        let mut merged: Option<Program> = None;
        for (index, &target) in options.targets.iter().enumerate() {
            let options = Options { targets: [target].into(), ..options.clone() };
            let program = translate_borrowed(&self.modules(index)?, &options)?;
            merged = Some(match merged {
                Some(merged) => merge_targets(merged, program).map_err(|error| vec![self.at_asking_file(error)])?,
                None => program,
            });
        }
        merged.ok_or_else(Vec::new)
    }

    /// Like [`Self::translate`], for those who need every target that they asked for.
    ///
    /// # Errors
    /// Also if a target refuses.
    pub fn translate_for_all_targets(&self) -> Result<Program, Vec<Diagnostic>> {
        let program = self.translate()?;
        let refusals =
            program.code.iter().flat_map(Code::refusals).map(|it| self.with_includes(it.clone())).collect_vec();
        if refusals.is_empty() { Ok(program) } else { Err(refusals) }
    }

    /// One file's Metal code with the lines of its source, which Apple's compiler then names in its errors.
    pub fn msl_with_lines(&self, file: usize) -> Option<Msl> {
        let options = Options { debug_info: true, ..self.options.clone() };
        let program = Loaded { jobs: self.jobs, options: &options, files: self.files.clone() }.translate().ok()?;
        program.code.into_iter().nth(file)?.msl?.ok()
    }

    /// The program that one of the files makes by itself.
    #[must_use]
    pub fn only(&self, file: usize) -> Self {
        Self { jobs: &self.jobs[file..=file], options: self.options, files: vec![self.files[file].clone()] }
    }

    fn modules(&self, target: usize) -> Result<Vec<&Module>, Vec<Diagnostic>> {
        let results = self.files.iter().map(|outcomes| &outcomes.get(target).unwrap_or(&outcomes[0]).module);
        let errors = results.clone().filter_map(|result| result.as_ref().err()).flatten().cloned().collect_vec();
        if errors.is_empty() { Ok(results.flatten().collect_vec()) } else { Err(errors) }
    }

    fn at_asking_file(&self, error: Diagnostic) -> Diagnostic {
        let asking =
            self.files.iter().filter(|outcomes| outcomes.len() > 1).flat_map(|outcomes| &outcomes[0].dependencies);
        Diagnostic { location: asking.map(|source| Location::in_file(&source.path)).next(), ..error }
    }
}

/// One program with the code of all targets. What any of them uses counts as used.
fn merge_targets(mut program: Program, other: Program) -> Result<Program, Diagnostic> {
    let [ours, theirs] = [&program, &other].map(|it| Fingerprint::of(&it.interface, Target::ALL));
    if let Some(part) = ours.first_difference(&theirs) {
        return Err(Diagnostic::new(format!("{part} is not the same for every target")).help(format!(
            "one set of Rust types serves all targets, so keep declarations out of `#ifdef {TARGET_MACROS}...`"
        )));
    }
    program.interface.add_uses(&other.interface);
    program.interface.pairs.retain(|pair| other.interface.pairs.contains(pair));
    for (code, other) in program.code.iter_mut().zip(other.code) {
        code.wgsl = code.wgsl.take().or(other.wgsl);
        code.msl = code.msl.take().or(other.msl);
        code.spirv = code.spirv.take().or(other.spirv);
    }
    Ok(program)
}
