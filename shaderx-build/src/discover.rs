//! Finds the shaders in a folder, and which of them belong together.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use rustc_hash::FxHashSet;
use shaderx::compiler::driver::{CollectVec, FileName, Language, sort, sort_unique};
use shaderx::compiler::model::Stage;
use shaderx::compiler::{Diagnostic, Location};

/// A file whose name is a shader's.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Shader {
    /// Its path without the extensions, which the files of one program share.
    pub program: String,
    /// Orders a program's files as a pipeline does.
    rank: u8,
    /// With `/` between its parts.
    pub path: String,
    pub language: Language,
    /// Its name says that it is a tessellation, geometry or mesh stage.
    pub is_in_chain: bool,
    /// It is named as a compiler names what it makes of another shader beside it.
    pub is_product: bool,
}

impl Shader {
    pub fn new(path: String) -> Option<Self> {
        let name = FileName::of(Path::new(&path))?;
        let folder = &path[..path.rfind('/').map_or(0, |slash| slash + 1)];
        let rank = name.stage.map_or(u8::MAX, |stage| stage as u8);
        let (program, is_in_chain) = ([folder, name.stem].concat(), name.stage.is_some_and(Stage::is_in_chain));
        Some(Self { program, rank, language: name.language, is_in_chain, is_product: false, path })
    }
}

/// The shaders in and below `root/folder`, with paths from `root`. Hidden files, Cargo's target
/// folders and the folder `skipped` are passed over.
pub fn scan(root: &Path, folder: &str, skipped: Option<&Path>) -> Result<Vec<Shader>, Diagnostic> {
    let skipped = skipped.and_then(|folder| folder.canonicalize().ok());
    let mut scan = Scan { root, skipped, ancestors: Vec::new(), found: Vec::new() };
    scan.folder(folder)?;
    sort(&mut scan.found);
    Ok(scan.found)
}

struct Scan<'a> {
    root: &'a Path,
    skipped: Option<PathBuf>,
    /// The real places of the folders being read, which a link may lead back to.
    ancestors: Vec<PathBuf>,
    found: Vec<Shader>,
}

impl Scan<'_> {
    fn folder(&mut self, folder: &str) -> Result<(), Diagnostic> {
        let place = self.root.join(folder);
        let unreadable =
            |error: io::Error| Diagnostic::new(format!("cannot read the folder {}: {error}", place.display()));
        let real = place.canonicalize().map_err(unreadable)?;
        let is_passed_over = self.skipped.as_ref() == Some(&real) || place.join("CACHEDIR.TAG").exists();
        if self.ancestors.contains(&real) || (is_passed_over && !self.ancestors.is_empty()) {
            return Ok(());
        }
        self.ancestors.push(real);
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let mut shaders = Vec::new();
        for entry in fs::read_dir(&place).map_err(unreadable)? {
            let entry = entry.map_err(unreadable)?;
            let (name, kind) = (entry.file_name(), entry.file_type().map_err(unreadable)?);
            let path = [&prefix, &*name.to_string_lossy()].concat();
            let is_folder = kind.is_dir() || (kind.is_symlink() && entry.path().is_dir());
            match name.as_encoded_bytes() {
                [b'.' | b'#' | b'~', ..] => {}
                _ if name.to_str().is_none() && (is_folder || Shader::new(path.clone()).is_some()) => {
                    let location = Location::in_file(&entry.path());
                    return Err(Diagnostic::new("the name is not valid UTF-8").at(location).help("rename it"));
                }
                _ if is_folder => self.folder(&path)?,
                _ => shaders.extend(Shader::new(path)),
            }
        }
        mark_products(&mut shaders);
        self.found.append(&mut shaders);
        self.ancestors.pop();
        Ok(())
    }
}

/// `x.frag.wgsl` is made from `x.frag`, and `x.frag.spv` from any source of that stem and stage.
pub fn mark_products(shaders: &mut [Shader]) {
    let is_source = |shader: &&Shader| shader.language.needs_outside_compiler();
    if shaders.iter().all(|shader| is_source(&shader)) {
        return;
    }
    let is_product = |shaders: &[Shader]| -> Vec<bool> {
        let paths: FxHashSet<&str> = shaders.iter().map(|shader| shader.path.as_str()).collect();
        let sources: FxHashSet<_> =
            shaders.iter().filter(is_source).map(|shader| (&shader.program, shader.rank)).collect();
        let has_source = |shader: &Shader| match shader.language {
            Language::Wgsl => paths.contains(&shader.path[..shader.path.len() - ".wgsl".len()]),
            Language::Spirv => {
                [shader.rank, u8::MAX].into_iter().any(|rank| sources.contains(&(&shader.program, rank)))
            }
            _ => false,
        };
        shaders.iter().map(has_source).collect_vec()
    };
    for (is_product, shader) in is_product(shaders).into_iter().zip(shaders) {
        shader.is_product = is_product;
    }
}

/// The files of each program, in the order of their stages.
pub fn group(shaders: impl IntoIterator<Item = Shader>) -> BTreeMap<String, Vec<Shader>> {
    let mut shaders = shaders.into_iter().collect_vec();
    sort_unique(&mut shaders);
    let mut programs = BTreeMap::new();
    for files in shaders.chunk_by(|a, b| a.program == b.program) {
        programs.insert(files[0].program.clone(), files.to_vec());
    }
    programs
}
