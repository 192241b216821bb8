//! Which programs a package has, and which settings each gets.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use shaderx::compiler::Diagnostic;
use shaderx::compiler::driver::{CollectVec, Digest, Language, Places, Recipe, map_in_chunks, sort, sort_unique};

use crate::discover::{self, Shader};
use crate::names;
use crate::settings::{Patterns, Settings, normalize};
use crate::variants::Variants;

pub const DEFAULT_FOLDER: &str = "shaders";

pub struct Plan {
    /// The folders that were searched.
    pub folders: Vec<String>,
    /// The package's settings, and then each entry of `shaders`, from the general to the particular.
    pub layers: Vec<Layer>,
    pub programs: Vec<Planned>,
}

pub struct Layer {
    pattern: String,
    pub settings: Settings,
    digest: Digest,
}

pub struct Planned {
    /// What `include_shader!` calls it.
    pub path: String,
    pub files: Vec<PlannedFile>,
}

pub struct PlannedFile {
    pub shader: Shader,
    /// The layers that match the file or its program, as indices into [`Plan::layers`].
    layers: Vec<usize>,
}

impl Plan {
    /// Finds the programs. Files without entry points stay in them until [`Self::drop_include_only_files`].
    ///
    /// An error's message starts with the word in the settings that it is about, in backquotes.
    pub fn new(places: &Places, settings: &Settings) -> Result<Self, Vec<Diagnostic>> {
        let root = &places.root;
        let folders = folders(root, settings).map_err(|error| vec![error])?;
        let prebuilt = settings.prebuilt.as_ref().map(|folder| root.join(folder));
        let mut shaders = Vec::new();
        for folder in &folders {
            shaders.append(&mut discover::scan(root, folder, prebuilt.as_deref()).map_err(|error| vec![error])?);
        }
        shaders.extend(settings.sources.keys().cloned().filter_map(Shader::new));
        let mut errors = Vec::new();
        exclude(&mut shaders, &settings.exclude, &mut errors);
        let mut groups = discover::group(shaders.into_iter().filter(|shader| !shader.is_product));
        add_named_programs(&mut groups, places, settings, &mut errors);

        let mut plan = Self { folders, layers: layers(settings), programs: Vec::new() };
        plan.add_programs(groups);
        plan.check_layers(root, settings, &mut errors);
        if errors.is_empty() { Ok(plan) } else { Err(errors) }
    }

    fn add_programs(&mut self, groups: BTreeMap<String, Vec<Shader>>) {
        let patterns = Patterns::new(self.layers[1..].iter().map(|layer| &layer.pattern));
        for (path, shaders) in groups {
            let of_program = patterns.matching(&path);
            let file = |shader: Shader| {
                let mut layers = vec![0];
                for index in patterns.matching(&shader.path).iter().chain(&of_program) {
                    layers.push(index + 1);
                }
                PlannedFile { layers: in_order(layers), shader }
            };
            self.programs.push(Planned { files: shaders.into_iter().map(file).collect_vec(), path });
        }
    }

    fn check_layers(&self, root: &Path, settings: &Settings, errors: &mut Vec<Diagnostic>) {
        let mut is_used = vec![false; self.layers.len()];
        for &index in self.files().flat_map(|file| &file.layers) {
            is_used[index] = true;
        }
        for (layer, _) in self.layers.iter().zip(is_used).skip(1).filter(|(_, is_used)| !is_used) {
            errors.push(matches_nothing(&layer.pattern, self.files().map(|file| &file.shader), &self.programs));
        }
        for key in settings.shaders.values().flat_map(Settings::package_keys) {
            errors.push(Diagnostic::new(format!("`{key}` can be set only for the package as a whole")));
        }
        for folder in self.layers.iter().flat_map(|layer| &layer.settings.include_dirs) {
            if !settings.sources.keys().any(|path| Path::new(path).starts_with(normalize(folder))) {
                errors.extend(existing_folder(root, folder).err());
            }
        }
    }

    /// Looks into the files of the programs at these indices, and drops those without entry points.
    pub fn drop_include_only_files(&mut self, indices: &[usize], places: &Places) {
        let verdicts = map_in_chunks(indices, |&index| {
            let program = &self.programs[index];
            program.files.iter().map(|file| self.is_include_only(program, file, places)).collect_vec()
        });
        for (&index, verdicts) in indices.iter().zip(verdicts) {
            let mut verdicts = verdicts.into_iter();
            self.programs[index].files.retain(|_| verdicts.next() == Some(false));
        }
        self.programs.retain(|program| !program.files.is_empty());
    }

    fn is_include_only(&self, program: &Planned, file: &PlannedFile, places: &Places) -> bool {
        if matches!(file.shader.language, Language::Glsl | Language::Spirv) {
            return false;
        }
        let job = places.place(&self.merged(&file.layers).job(&file.shader.path));
        job.is_include_only_in(|| match Variants::new(&self.settings(program), &program.path) {
            Ok(variants) => variants.combinations(),
            Err(_) => vec![BTreeMap::new()],
        })
    }

    fn merged(&self, layers: &[usize]) -> Settings {
        let mut settings = Settings::default();
        for &index in layers {
            settings.merge(&self.layers[index].settings);
        }
        settings
    }

    /// The files of all programs.
    pub fn files(&self) -> impl Iterator<Item = &PlannedFile> {
        self.programs.iter().flat_map(|program| &program.files)
    }

    /// The settings of a program, which are those of all its files.
    pub fn settings(&self, program: &Planned) -> Settings {
        self.merged(&program.layers())
    }

    /// How to compile a program, with paths from the package root and without variants.
    pub fn recipe(&self, program: &Planned) -> Result<Recipe, Diagnostic> {
        let settings = self.settings(program);
        let mut jobs = Vec::new();
        for PlannedFile { shader, layers } in &program.files {
            let mut job = self.merged(layers).job(&shader.path);
            if shader.language == Language::Wesl {
                job.folder = self.folders.iter().map(PathBuf::from).find(|folder| job.path.starts_with(folder));
                job.variant_values = Variants::new(&settings, &program.path)?.named_values();
            }
            jobs.push(job);
        }
        Ok(Recipe { jobs, options: settings.options()? })
    }

    /// Changes when a program's files or settings do.
    pub fn digest(&self, program: &Planned) -> Digest {
        let mut digest = Digest::of(&(&program.path, &self.folders));
        for file in &program.files {
            digest = Digest::of(&(digest, &file.shader.path));
            digest = file.layers.iter().fold(digest, |digest, &index| Digest::of(&(digest, self.layers[index].digest)));
        }
        digest
    }
}

impl Planned {
    pub fn layers(&self) -> Vec<usize> {
        let mut layers = Vec::new();
        for file in &self.files {
            layers.extend_from_slice(&file.layers);
        }
        in_order(layers)
    }
}

fn in_order(mut layers: Vec<usize>) -> Vec<usize> {
    sort_unique(&mut layers);
    layers
}

fn folders(root: &Path, settings: &Settings) -> Result<Vec<String>, Diagnostic> {
    if !settings.folders.is_empty() {
        return settings.folders.iter().map(|folder| existing_folder(root, folder)).collect();
    }
    match existing_folder(root, DEFAULT_FOLDER) {
        Ok(folder) => Ok(vec![folder]),
        // A library need not have shaders of its own, and a build script may make them all.
        Err(_) if settings.export.is_some() || !settings.sources.is_empty() => Ok(Vec::new()),
        Err(error) => Err(error.help("put shaders there, or name their folder in the setting `folders`")),
    }
}

/// The folder's path as `include_shader!` spells it.
pub fn existing_folder(root: &Path, folder: &str) -> Result<String, Diagnostic> {
    let normalized = normalize(folder);
    if root.join(&normalized).is_dir() {
        return Ok(normalized);
    }
    let (parent, _) = normalized.split_at(normalized.rfind('/').map_or(0, |slash| slash + 1));
    let entries = root.join(parent).read_dir().into_iter().flatten().flatten().filter(|entry| entry.path().is_dir());
    let mut siblings = entries.map(|entry| [parent, &entry.file_name().to_string_lossy()].concat()).collect_vec();
    sort(&mut siblings);
    let error = Diagnostic::new(format!("`{folder}` is not a folder in {}", root.display()));
    Err(names::suggest(error, &normalized, siblings.iter().map(String::as_str)))
}

/// Removes the shaders that match, and reports each pattern that matches none.
pub fn exclude(shaders: &mut Vec<Shader>, patterns: &[String], errors: &mut Vec<Diagnostic>) {
    if patterns.is_empty() {
        return;
    }
    let matcher = Patterns::new(patterns);
    let mut is_used = vec![false; patterns.len()];
    shaders.retain(|shader| {
        let matching = [matcher.matching(&shader.path), matcher.matching(&shader.program)].concat();
        for &index in &matching {
            is_used[index] = true;
        }
        matching.is_empty()
    });
    for (pattern, is_used) in patterns.iter().zip(is_used) {
        if !is_used {
            errors.push(matches_nothing(pattern, shaders.iter(), &[]));
        }
    }
}

fn matches_nothing<'a>(
    pattern: &str,
    shaders: impl Iterator<Item = &'a Shader>,
    programs: &'a [Planned],
) -> Diagnostic {
    let folder = |shader: &'a Shader| shader.path.rsplit_once('/').map_or(&*shader.path, |(folder, _)| folder);
    let known = shaders.flat_map(|shader| [&shader.program, &shader.path, folder(shader)]);
    let known = known.chain(programs.iter().map(|program| program.path.as_str()));
    names::suggest(Diagnostic::new(format!("`{pattern}` matches no shader")), &normalize(pattern), known)
}

/// A named program's files no longer make programs alone, though they still do with others of their stem.
fn add_named_programs(
    groups: &mut BTreeMap<String, Vec<Shader>>,
    places: &Places,
    settings: &Settings,
    errors: &mut Vec<Diagnostic>,
) {
    let mut named = Vec::new();
    for (name, paths) in &settings.programs {
        let find = |path: &String| {
            let shader = Shader::new(normalize(path)).filter(|shader| places.locate(shader.path.as_ref()).is_file());
            let files = groups.values().flatten().map(|shader| shader.path.as_str());
            shader.ok_or_else(|| names::suggest(Diagnostic::new(format!("`{path}` is not a shader file")), path, files))
        };
        match paths.iter().map(find).collect::<Result<Vec<Shader>, _>>() {
            Ok(files) if files.is_empty() => errors.push(Diagnostic::new(format!("`{name}` lists no files"))),
            Ok(mut files) => {
                sort_unique(&mut files);
                named.push((name, program_path(name, paths), files));
            }
            Err(error) => errors.push(error),
        }
    }
    let listed: FxHashSet<&String> = named.iter().flat_map(|(_, _, files)| files).map(|file| &file.path).collect();
    groups.retain(|_, files| !matches!(&files[..], [only] if listed.contains(&only.path)));
    // Stages that another comes between need not fit each other.
    for (_, _, chain) in named.iter().filter(|(_, _, files)| files.iter().any(|file| file.is_in_chain)) {
        groups.retain(|_, files| !files.iter().all(|file| chain.contains(file)));
    }
    for (name, path, files) in named {
        let replaced = groups.insert(path.clone(), files.clone()).unwrap_or_default();
        if let Some(lost) = replaced.iter().find(|file| !files.contains(file)) {
            let message = format!("`{name}` would take the place of the program `{path}`, which has `{}`", lost.path);
            errors.push(Diagnostic::new(message).help("give it another name, or list that file too"));
        }
    }
}

/// A name without a folder puts the program beside its last file.
fn program_path(name: &str, files: &[String]) -> String {
    let (name, last) = (normalize(name), normalize(files.last().map_or("", String::as_str)));
    match last.rsplit_once('/') {
        Some((folder, _)) if !name.contains('/') => format!("{folder}/{name}"),
        _ => name,
    }
}

fn layers(settings: &Settings) -> Vec<Layer> {
    let layer = |pattern: &str, settings: &Settings| {
        let settings = settings.for_shaders();
        Layer { pattern: pattern.to_owned(), digest: Digest::of(&format!("{settings:?}")), settings }
    };
    let mut layers = settings.shaders.iter().map(|(pattern, settings)| layer(pattern, settings)).collect_vec();
    layers.sort_by_cached_key(|layer| normalize(&layer.pattern).replace('*', "").len());
    layers.insert(0, layer("", settings));
    layers
}
