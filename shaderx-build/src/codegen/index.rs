//! The modules of folders, and the index in which `include_shader!` looks up its argument.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;

use rustc_hash::FxHashMap;
use shaderx::compiler::Diagnostic;
use shaderx::compiler::driver::{CollectVec, Digest};

use super::draft::Draft;
use super::names::{Names, quoted};
use super::store::{self, Store};
use super::{Written, clashes, printer};
use crate::files;

/// Pairs of a path and a stem, each ending in a NUL. Of equal paths, the first counts.
const INDEX: &str = "index";
/// For each folder, a line that says what its Rust was made from.
const RECEIPTS: &str = "receipts";

/// Makes these programs, their files and their folders known to `include_shader!`, and no others.
/// Returns the warnings about them.
///
/// # Errors
/// If a file cannot be read or written.
pub fn write_index(out_dir: &Path, programs: &[Written]) -> Result<Vec<Diagnostic>, Diagnostic> {
    let store = Store::new(out_dir);
    let old_receipts = store.read(RECEIPTS, "").unwrap_or_default();
    let mut writer = Writer {
        store: &store,
        old_receipts: old_receipts.lines().filter_map(|line| line.split_once(' ')).collect(),
        receipts: String::new(),
        index: String::new(),
        warnings: programs.iter().flat_map(|program| program.warnings.clone()).collect_vec(),
    };
    let mut root = Folder::default();
    for program in programs {
        writer.list(&program.path, &program.stem);
        root.insert(program);
    }
    // A file in several programs stands for the one that has its stem.
    for own_stem in [true, false] {
        for program in programs {
            for file in program.files.iter().filter(|file| file.starts_with(&program.path) == own_stem) {
                writer.list(file, &program.stem);
            }
        }
    }
    if !programs.is_empty() {
        writer.folder(&root, "")?;
    }
    store.write(RECEIPTS, "", &writer.receipts)?;
    store.write(INDEX, "", &writer.index)?;
    Ok(writer.warnings)
}

#[derive(Default)]
struct Folder<'a> {
    programs: BTreeMap<&'a str, &'a Written>,
    folders: BTreeMap<&'a str, Folder<'a>>,
}

impl<'a> Folder<'a> {
    fn insert(&mut self, program: &'a Written) {
        let (parents, name) = program.path.rsplit_once('/').unwrap_or(("", &program.path));
        let parents = parents.split('/').filter(|part| !part.is_empty());
        parents.fold(self, |folder, part| folder.folders.entry(part).or_default()).programs.insert(name, program);
    }

    /// One module for each program and subfolder of the folder at `path`.
    fn draft(&self, path: &str, store: &Store) -> Result<Draft, Diagnostic> {
        // An only child shares nothing with others, so its own file serves.
        let only_child = self.programs.len() + self.folders.len() == 1;
        let mut draft = Draft::default();
        self.add_modules(path, store, only_child, &mut draft)?;
        Ok(draft)
    }

    fn warnings(&self, store: &Store) -> Result<Vec<Diagnostic>, Diagnostic> {
        let mut drafts = Vec::new();
        if self.programs.len() > 1 {
            for program in self.programs.values() {
                drafts.push((program.path.as_str(), store.read(&program.stem, store::DRAFT)?));
            }
        }
        Ok(clashes::warnings(&drafts))
    }

    fn add_modules(&self, path: &str, store: &Store, by_name: bool, draft: &mut Draft) -> Result<(), Diagnostic> {
        let include = |stem: &str| format!("include!(\"{stem}{}\");\n", store::RUST);
        let mut modules = Modules::default();
        for (name, program) in &self.programs {
            let module = modules.name(name, &program.path, draft);
            draft.open(&module, &format!("The program {}.", quoted(&program.path)));
            if by_name {
                draft.item(&include(&program.stem));
            } else {
                draft.append(&store.read(&program.stem, store::DRAFT)?);
            }
            draft.close();
        }
        for (name, folder) in &self.folders {
            let path = format!("{path}{name}/");
            let module = modules.name(name, &path, draft);
            draft.open(&module, &format!("The folder {}.", quoted(&path)));
            if by_name {
                draft.item(&include(&store::stem(&path)));
            } else {
                folder.add_modules(&path, store, false, draft)?;
            }
            draft.close();
        }
        Ok(())
    }
}

/// The modules of one folder.
#[derive(Default)]
struct Modules {
    names: Names,
    /// The path behind each name.
    paths: FxHashMap<String, String>,
}

impl Modules {
    /// A clash is an error of rustc's, since it only matters to those who include the folder.
    fn name(&mut self, name: &str, path: &str, draft: &mut Draft) -> String {
        let wanted = Names::default().snake(name);
        if let Some(other) = self.paths.insert(wanted.clone(), path.to_owned()) {
            let message = format!(
                "`{other}` and `{path}` would both be the module `{wanted}`: rename one, or include each by itself"
            );
            draft.item(&format!("::core::compile_error!({message:?});\n"));
        }
        // It would hide the crate from the very call of `shaderx::include_shader!`.
        if wanted == "shaderx" { self.names.verbatim("shaderx_") } else { self.names.snake(name) }
    }
}

struct Writer<'a> {
    store: &'a Store,
    old_receipts: FxHashMap<&'a str, &'a str>,
    receipts: String,
    index: String,
    warnings: Vec<Diagnostic>,
}

impl Writer<'_> {
    fn list(&mut self, path: &str, stem: &str) {
        _ = write!(self.index, "{}\0{stem}\0", path.trim_start_matches('/'));
    }

    /// Writes the Rust of a folder and its subfolders where it is stale. Returns a digest of its programs.
    fn folder(&mut self, folder: &Folder<'_>, path: &str) -> Result<Digest, Diagnostic> {
        let mut contents = String::new();
        for program in folder.programs.values() {
            put!(contents, "{} {}", program.stem, program.draft);
        }
        for (name, subfolder) in &folder.folders {
            put!(contents, "{}", self.folder(subfolder, &format!("{path}{name}/"))?);
        }
        let contents = Digest::of_bytes(contents.as_bytes());
        let stem = store::stem(path);
        let store = self.store;
        let receipt = || format!("{contents} {:?}", store.stamp(&stem, [store::RUST, store::WARNINGS]));
        if self.old_receipts.get(&*stem) != Some(&&*receipt()) {
            store.write(&stem, store::RUST, printer::render(&folder.draft(path, store)?, path))?;
            store.write(&stem, store::WARNINGS, files::json(&folder.warnings(store)?)?)?;
        }
        let warnings = serde_json::from_str::<Vec<Diagnostic>>(&store.read(&stem, store::WARNINGS)?);
        self.warnings.extend(warnings.unwrap_or_default());
        put!(self.receipts, "{stem} {}", receipt());
        self.list(path, &stem);
        Ok(contents)
    }
}
