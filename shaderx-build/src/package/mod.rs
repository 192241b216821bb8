//! Builds one package: plans its programs, reuses what still holds, and compiles the rest.

mod comments;
mod compile;
mod look_up;
mod sources;
mod vertex_layout;
mod watch;

use std::collections::BTreeSet;
use std::env;
use std::path::{Path, PathBuf};

use shaderx::compiler::Diagnostic;
use shaderx::compiler::driver::{self, AppleCompiler, CollectVec, Compiler, Digest, Language, Places, stamp};

use self::look_up::State;
use crate::cache::{Cache, Record};
use crate::plan::{DEFAULT_FOLDER, Plan, Planned, existing_folder};
use crate::prebuilt::Prebuilt;
use crate::settings::{Manifest, Settings};
use crate::{Report, codegen, files, names, report};

/// What a build did.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// The programs that were compiled, as `include_shader!` names them.
    pub compiled: Vec<String>,
    /// How many others were up to date.
    pub reused: usize,
    /// The files and folders whose change calls for another build.
    pub watched: Vec<PathBuf>,
    /// The environment variables by which its outside compilers were searched for.
    pub variables: BTreeSet<&'static str>,
    /// What is probably not as it was meant.
    pub warnings: Vec<Diagnostic>,
}

pub struct Package {
    pub name: String,
    pub places: Places,
    pub manifest: Manifest,
    pub settings: Settings,
    /// Apple's compiler, if the target is Apple's and some shader asks for it.
    pub apple: Option<AppleCompiler>,
}

impl Package {
    /// Reads the manifest, and lays the settings made in code over it.
    pub fn open(mut places: Places, in_code: Settings) -> Result<Self, Report> {
        places.root = std::path::absolute(&places.root).unwrap_or(places.root);
        let (manifest, name, mut settings) =
            Manifest::read(&places.root).map_err(|error| Report::new(vec![error], &places.root))?;
        settings.merge(&in_code);
        let mut package = Self { name, places, manifest, settings, apple: None };
        if let Some(folder) = &package.settings.export {
            let folder =
                existing_folder(&package.places.root, folder).map_err(|error| package.report_settings(vec![error]))?;
            // Rust spells a package's name with underscores, and its manifest may not.
            for name in [package.name.clone(), package.name.replace('-', "_")] {
                package.places.libraries.insert(name, package.places.root.join(&folder));
            }
        }
        Ok(package)
    }

    /// Writes the Rust for `include_shader!` under `out_dir`. With `refresh`, the committed copy
    /// of the shaders is written instead of read.
    pub fn build(mut self, out_dir: &Path, refresh: bool) -> Result<Summary, Report> {
        self.places.generated = sources::write(&self.settings.sources, &self.places.root, out_dir)?;
        let mut plan = Plan::new(&self.places, &self.settings).map_err(|errors| self.report_settings(errors))?;
        let prebuilt = self.settings.prebuilt.as_ref().map(|folder| Prebuilt::open(folder, &self.places, &self.name));
        let mut compilers = if prebuilt.is_some() { Vec::new() } else { compilers(&plan) };

        let old_cache = if refresh { String::new() } else { Cache::read(out_dir) };
        let mut cache = Cache::new(out_dir, &old_cache);
        let keys_of = |plan: &Plan| self.cache_keys(plan, &compilers, refresh);
        let states = look_up::states(&self, &mut plan, &mut cache, out_dir, &keys_of);
        compilers.retain(|&(language, _)| plan.files().any(|file| file.shader.language == language));
        let mut variables = BTreeSet::new();
        for &(language, _) in &compilers {
            variables.extend(Compiler::search_variables(language));
        }

        let spirv = |jobs: &[&driver::Job]| match &prebuilt {
            Some(prebuilt) if refresh => prebuilt.compile(jobs),
            Some(prebuilt) => prebuilt.look_up(jobs),
            None => driver::to_spirv(jobs),
        };
        let mut stale = Vec::new();
        for (program, state) in plan.programs.iter().zip(&states) {
            if let State::Stale(key) = *state {
                stale.push((program, key));
            }
        }
        let results = compile::programs(&self, &plan, &stale, &spirv, out_dir);
        let mut results = results.map_err(|errors| self.report_settings(errors))?.into_iter();
        let (mut records, mut compiled) = (Vec::new(), Vec::new());
        let (mut errors, mut sources_of_errors) = (Vec::new(), Vec::new());
        for (program, state) in plan.programs.iter().zip(states) {
            let result = match state {
                State::UpToDate(record) => {
                    records.push(record);
                    continue;
                }
                State::Compiled(result) => result,
                State::Stale(_) => results.next().expect("each stale program has a result"),
            };
            compiled.push(program.path.clone());
            match result {
                Ok((record, line)) => {
                    cache.add(&line);
                    records.push(record);
                }
                Err((more, sources)) => {
                    errors.extend(more);
                    sources_of_errors.extend(sources);
                }
            }
        }
        errors.extend(cache.save().err());
        let sources = records.iter().flat_map(|record| &record.dependencies).chain(&sources_of_errors);
        let watched = watch::paths(&self, &plan, sources, compilers.into_iter().filter_map(|(_, it)| it.path));
        if !errors.is_empty() {
            return Err(Report::new(errors, &self.places.root).watching(watched));
        }

        self.check_names(&plan, &records).map_err(|report| report.watching(watched.clone()))?;
        let warnings = report::once_each(self.publish(records, out_dir)?);
        prebuilt.filter(|_| refresh).as_ref().map_or(Ok(()), Prebuilt::save)?;
        Ok(Summary { reused: plan.programs.len() - compiled.len(), compiled, watched, variables, warnings })
    }

    /// For each program, a digest of all that its output depends on besides its sources' contents.
    fn cache_keys(&self, plan: &Plan, compilers: &[(Language, Compiler)], refresh: bool) -> Vec<Digest> {
        // The running program stands for shaderx itself, whose version does not change with each commit.
        let own = env::current_exe().ok().and_then(|path| stamp(&path));
        // A new generated file may take the place of one that an include found.
        let places = (&self.places, self.settings.sources.keys().collect_vec());
        let common =
            Digest::of(&(env!("CARGO_PKG_VERSION"), own, places, &self.settings.prebuilt, refresh, &self.apple));
        let digest_of = |compiler: &Compiler| Digest::of(&(compiler, compiler.path.as_deref().and_then(stamp)));
        let compilers = compilers.iter().map(|(language, compiler)| (*language, digest_of(compiler))).collect_vec();
        let shares_vertices = plan.layers.iter().any(|layer| layer.settings.vertex_layout.is_some());
        let key = |program: &Planned| {
            let languages = program.files.iter().map(|file| &file.shader.language);
            let owner = || vertex_layout::owner(plan, &plan.settings(program)).ok()?.map(|owner| plan.digest(owner));
            let start = Digest::of(&(common, plan.digest(program), shares_vertices.then(owner)));
            languages.fold(start, |key, language| Digest::of(&(key, compilers.iter().find(|(own, _)| own == language))))
        };
        plan.programs.iter().map(key).collect_vec()
    }

    /// Refuses a resource, constant or attribute in the settings that no shader has.
    fn check_names(&self, plan: &Plan, records: &[Record]) -> Result<(), Report> {
        let mut declared = vec![Vec::new(); plan.layers.len()];
        for (program, names) in
            plan.programs.iter().zip(records).filter_map(|(p, record)| Some((p, record.declared.as_ref()?)))
        {
            for layer in program.layers() {
                declared[layer].push(names);
            }
        }
        let errors =
            plan.layers.iter().zip(&declared).flat_map(|(layer, declared)| names::check(&layer.settings, declared));
        let errors = errors.collect_vec();
        if errors.is_empty() { Ok(()) } else { Err(self.report_settings(errors)) }
    }

    /// Writes what `include_shader!` looks programs up in, and what hot reload finds their sources by.
    /// Returns the warnings.
    fn publish(&self, records: Vec<Record>, out_dir: &Path) -> Result<Vec<Diagnostic>, Diagnostic> {
        files::write_if_changed(&out_dir.join("shaderx/places.json"), files::json(&self.places)?.as_bytes())?;
        codegen::write_index(out_dir, &records.into_iter().map(|record| record.written).collect_vec())
    }

    pub fn report_settings(&self, errors: Vec<Diagnostic>) -> Report {
        let placed = |error: Diagnostic| if error.location.is_some() { error } else { self.manifest.at_subject(error) };
        // A setting may be wrong only because a shader is missing.
        let folders = self.settings.folders.iter().map(String::as_str).chain([DEFAULT_FOLDER]);
        let watched = folders.map(|folder| self.places.root.join(folder)).collect_vec();
        Report::new(errors.into_iter().map(placed).collect_vec(), &self.places.root).watching(watched)
    }
}

/// The outside compiler of each language in the plan.
fn compilers(plan: &Plan) -> Vec<(Language, Compiler)> {
    let mut languages = Vec::new();
    for file in plan.files() {
        if !languages.contains(&file.shader.language) {
            languages.push(file.shader.language);
        }
    }
    languages.into_iter().filter_map(|language| Some((language, Compiler::of(language)?))).collect_vec()
}
