//! What a build hands to hot reload: how to compile a program again, and what the result must fit.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::fingerprint::Fingerprint;
use super::{Generated, Job, Language, Recipe};
use crate::compiler::lists::{CollectVec, sort_unique};
use crate::compiler::model::{Pair, Program, VertexFunctions, WgslFeature};
use crate::compiler::{Diagnostic, Target};
use crate::host::metal::CompileOptions;

/// Where a package's files are on this machine.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "hot-reload", derive(serde::Deserialize))]
pub struct Places {
    /// The package's folder.
    pub root: PathBuf,
    /// The folder of each library that it may include from.
    pub libraries: BTreeMap<String, PathBuf>,
    /// The files that its build script made, if there are any.
    pub generated: Option<Generated>,
}

impl Recipe {
    /// This recipe, whose paths start at a package's root, for that package and with more defines.
    #[must_use]
    pub fn placed(&self, places: &Places, defines: &BTreeMap<String, String>) -> Self {
        let mut jobs = self.jobs.iter().map(|job| places.place(job)).collect_vec();
        for job in jobs.iter_mut().filter(|job| job.language().is_some_and(Language::has_preprocessor)) {
            job.defines.extend(defines.clone());
        }
        Self { jobs, options: self.options.clone() }
    }
}

impl Places {
    /// A job whose paths start at the package's root, for this machine.
    pub fn place(&self, job: &Job) -> Job {
        let path = self.locate(&job.path);
        if !job.language().is_some_and(Language::has_preprocessor) {
            return Job::new(path);
        }
        let include_dirs = job.include_dirs.iter().map(|folder| self.root.join(folder)).collect_vec();
        Job {
            path,
            folder: job.folder.as_ref().map(|folder| self.root.join(folder)),
            include_dirs,
            libraries: self.libraries.clone(),
            generated: self.generated.clone(),
            ..job.clone()
        }
    }

    /// The file that has this path from the package's root.
    pub fn locate(&self, path: &Path) -> PathBuf {
        match &self.generated {
            Some(generated) => generated.locate(self.root.join(path)),
            None => self.root.join(path),
        }
    }
}

/// A program as it was built. It is the same on every machine, and an edit to a function body leaves it alone.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "hot-reload", derive(serde::Deserialize))]
pub struct Blueprint {
    recipe: Recipe,
    /// The defines of each variant, and the index of its contract.
    variants: Vec<(BTreeMap<String, String>, usize)>,
    contracts: Vec<Contract>,
    /// The pairs that the app can choose: those that fit in every variant.
    pairs: Vec<Pair>,
}

/// What an app was built to provide.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "hot-reload", derive(serde::Deserialize))]
struct Contract {
    fingerprint: Fingerprint,
    wgsl_features: Vec<WgslFeature>,
    msl_versions: Vec<(u8, u8)>,
    msl_options: Vec<CompileOptions>,
    msl_vertex_functions: Vec<VertexFunctions>,
}

impl Contract {
    fn of(program: &Program) -> Self {
        let wgsl = program.code.iter().flat_map(|code| code.wgsl.iter().flatten());
        let msl = program.code.iter().flat_map(|code| code.msl.iter().flatten());
        let mut built = Vec::new();
        built.extend(wgsl.clone().next().map(|_| Target::Wgsl));
        built.extend(msl.clone().next().map(|_| Target::Msl));
        let mut wgsl_features = wgsl.flat_map(|wgsl| wgsl.features.clone()).collect_vec();
        sort_unique(&mut wgsl_features);
        Self {
            fingerprint: Fingerprint::of(&program.interface, &built),
            wgsl_features,
            msl_versions: msl.clone().map(|msl| msl.version).collect_vec(),
            msl_options: msl.clone().map(|msl| msl.options).collect_vec(),
            msl_vertex_functions: msl.flat_map(|msl| msl.vertex_functions.clone()).collect_vec(),
        }
    }
}

impl Blueprint {
    /// `recipe` has paths from the package root. Each variant is its defines and what they gave.
    pub fn new<'a>(recipe: Recipe, built: impl IntoIterator<Item = (BTreeMap<String, String>, &'a Program)>) -> Self {
        let (mut variants, mut contracts) = (Vec::new(), Vec::new());
        let mut pairs: Option<Vec<Pair>> = None;
        for (defines, program) in built {
            let own = &program.interface.pairs;
            pairs.get_or_insert_with(|| own.clone()).retain(|pair| own.contains(pair));
            let contract = Contract::of(program);
            let index = contracts.iter().position(|known| *known == contract).unwrap_or_else(|| {
                contracts.push(contract);
                contracts.len() - 1
            });
            variants.push((defines, index));
        }
        Self { recipe, variants, contracts, pairs: pairs.unwrap_or_default() }
    }

    /// How to compile one variant, if there is such a one.
    pub fn recipe(&self, variant: usize, places: &Places) -> Option<Recipe> {
        Some(self.recipe.placed(places, &self.variants.get(variant)?.0))
    }

    /// Checks that `program` can take the place of a variant in an app that is already built.
    ///
    /// # Errors
    /// If the app's types, bindings or device would not fit it.
    pub fn check(&self, variant: usize, program: &Program) -> Result<(), Diagnostic> {
        let new = Contract::of(program);
        let old = self.variants.get(variant).and_then(|&(_, index)| self.contracts.get(index)).unwrap_or(&new);
        let message = if let Some(part) = old.fingerprint.first_difference(&new.fingerprint) {
            format!("{part} has changed, and the app's compiled-in types would be wrong")
        } else if let Some(pair) = self.pairs.iter().find(|pair| !program.interface.pairs.contains(pair)) {
            let [vertex, fragment] =
                [pair.vertex, pair.fragment].map(|index| &program.interface.entry_points[index].name);
            format!("`{fragment}` no longer fits `{vertex}`, and the app may have paired them")
        } else if let Some(feature) = new.wgsl_features.iter().find(|it| !old.wgsl_features.contains(it)) {
            format!("the shader now needs the WebGPU feature {feature:?}, which the app did not ask for")
        } else if new.msl_versions.iter().zip(&old.msl_versions).any(|(new, old)| new > old) {
            "the shader now needs a later Metal version than the app asks for".to_owned()
        } else if new.msl_options.iter().zip(&old.msl_options).any(|(new, old)| !old.satisfies(*new)) {
            "the shader now needs other Metal compile options than the app sets".to_owned()
        } else if new.msl_vertex_functions != old.msl_vertex_functions {
            "whether the shader writes a point size has changed, and with it the names of its Metal functions"
                .to_owned()
        } else {
            return Ok(());
        };
        Err(Diagnostic::new(message).help("rebuild the app, or undo the change"))
    }
}
