//! SPIR-V that a package's author commits, so that its users need no outside compiler.
//!
//! The WGSL, the Metal code and the Rust are still made on each machine, so a committed copy does
//! not go stale with a new release of shaderx.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use shaderx::compiler::driver::{
    self, Binary, CollectVec, Declarations, Dependency, Digest, GlslDialect, Job, MatrixOrder, Outcome, Packing, Places,
};
use shaderx::compiler::{Diagnostic, Location};

use crate::files;

/// The environment variable that names the package whose copy is to be written anew.
pub const REFRESH: &str = "SHADERX_REFRESH";
const INDEX: &str = "index.json";
/// What follows the format in its first line.
const INDEX_START: &str = ", \"shaders\": {";
/// The version of the index. Every later release must still read what an earlier one wrote.
/// Format 1 has no declarations, and its HLSL is glslang's.
const FORMAT: u32 = 2;

/// What the index has in every format.
#[derive(Deserialize)]
struct Header {
    format: u32,
}

#[derive(Deserialize)]
struct Index {
    /// By the [key](Prebuilt::key) of their job.
    shaders: BTreeMap<String, Entry>,
}

/// What became of one job. Paths are from the package root, or `<library>/file`.
#[derive(Serialize, Deserialize)]
struct Entry {
    sources: BTreeMap<String, Option<Digest>>,
    /// Names the `.spv` file too, so that equal ones are stored once.
    spirv: Digest,
    argument_buffers: Vec<u32>,
    asks_for_target: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    declarations: Option<Declarations>,
}

pub struct Prebuilt<'a> {
    folder: PathBuf,
    places: &'a Places,
    package: &'a str,
    /// Or why there are none, which makes every shader stale.
    entries: Result<BTreeMap<String, Entry>, String>,
    /// What has been compiled for [`Self::save`].
    fresh: RefCell<BTreeMap<String, (Entry, Vec<u8>)>>,
}

impl<'a> Prebuilt<'a> {
    pub fn open(folder: &str, places: &'a Places, package: &'a str) -> Self {
        let folder = places.root.join(folder);
        Self { entries: read_index(&folder.join(INDEX)), folder, places, package, fresh: RefCell::default() }
    }

    /// The committed SPIR-V of each job, or an error where that is stale.
    pub fn look_up(&self, jobs: &[&Job]) -> Vec<Outcome<Binary>> {
        let stale = |job: &Job, cause: String| {
            let error = Diagnostic::new(format!("the committed copy of this shader is stale: {cause}"))
                .at(Location::in_file(&job.path))
                .help(format!(
                    "refresh it with `{}`, and commit `{}`",
                    self.refresh_command(),
                    self.portable(&self.folder)
                ));
            Outcome::new(Err(vec![error]))
        };
        jobs.iter().map(|job| self.committed(job).unwrap_or_else(|cause| stale(job, cause))).collect_vec()
    }

    fn refresh_command(&self) -> String {
        let package = self.package;
        if cfg!(windows) {
            format!("cmd /C \"set {REFRESH}={package}&& cargo check\"")
        } else {
            format!("{REFRESH}={package} cargo check")
        }
    }

    fn committed(&self, job: &Job) -> Result<Outcome<Binary>, String> {
        let entry = self.entries.as_ref()?.get(&self.key(job)).ok_or("there is none for these settings")?;
        let mut dependencies = Vec::new();
        for (name, &digest) in &entry.sources {
            let source = Dependency::on(&self.local(name));
            // Format 1 has no digest of a file that is not UTF-8, such as a `.slang-module`.
            let is_unknown =
                digest.is_none() && entry.declarations.is_none() && driver::read_text(&source.path).is_err();
            if source.digest != digest && !is_unknown {
                return Err(format!("`{name}` has changed"));
            }
            dependencies.push(source);
        }
        let path = self.spirv_path(entry.spirv);
        let spirv = fs::read(&path).ok().filter(|bytes| Digest::of_bytes(bytes) == entry.spirv);
        let spirv = spirv.ok_or_else(|| format!("`{}` is missing or damaged", self.portable(&path)))?;
        dependencies.extend([Dependency { path, digest: Some(entry.spirv) }, Dependency::on(&self.folder.join(INDEX))]);

        let binary = Binary {
            spirv,
            argument_buffers: entry.argument_buffers.clone(),
            declarations: entry.declarations.clone(),
        };
        let module = Ok(binary.with_file_names(&|name| Some(self.local(name).to_str()?.to_owned())));
        Ok(Outcome { dependencies, asks_for_target: entry.asks_for_target, ..Outcome::new(module) })
    }

    /// Runs the outside compilers, and keeps what they give for [`Self::save`].
    pub fn compile(&self, jobs: &[&Job]) -> Vec<Outcome<Binary>> {
        let outcomes = driver::to_spirv(jobs);
        for (job, outcome) in jobs.iter().zip(&outcomes) {
            let Ok(binary) = outcome.module.clone() else { continue };
            let Binary { spirv, argument_buffers, declarations } =
                binary.with_file_names(&|name| Some(self.portable(Path::new(name))));
            let mut sources = BTreeMap::new();
            for file in &outcome.dependencies {
                sources.insert(self.portable(&file.path), file.digest);
            }
            let entry = Entry {
                sources,
                spirv: Digest::of_bytes(&spirv),
                argument_buffers,
                asks_for_target: outcome.asks_for_target,
                declarations,
            };
            self.fresh.borrow_mut().insert(self.key(job), (entry, spirv));
        }
        outcomes
    }

    /// Replaces the copy by what was compiled. Only files that the old index lists are removed.
    pub fn save(&self) -> Result<(), Diagnostic> {
        let index = self.folder.join(INDEX);
        // A merge may have left ours unreadable, but not without its start.
        let is_foreign = match driver::read_text(&index) {
            Ok(text) => self.entries.is_err() && !text.contains(INDEX_START),
            Err(_) => index.symlink_metadata().is_ok(),
        };
        if is_foreign {
            return Err(Diagnostic::new("the `prebuilt` folder has an index that shaderx did not write")
                .at(Location::in_file(&index))
                .help("move or delete it, or name another folder"));
        }
        let fresh = self.fresh.borrow();
        for (entry, spirv) in fresh.values() {
            files::write_if_changed(&self.spirv_path(entry.spirv), spirv)?;
        }
        let line =
            |(key, (entry, _)): (&String, &(Entry, _))| Ok(format!("  {}: {}", files::json(key)?, files::json(entry)?));
        let lines: Vec<String> = fresh.iter().map(line).collect::<Result<_, Diagnostic>>()?;
        files::write_if_changed(
            &index,
            format!("{{\"format\": {FORMAT}{INDEX_START}\n{}\n}}}}\n", lines.join(",\n")).as_bytes(),
        )?;

        let kept: FxHashSet<Digest> = fresh.values().map(|(entry, _)| entry.spirv).collect();
        for old in self.entries.iter().flat_map(BTreeMap::values).filter(|old| !kept.contains(&old.spirv)) {
            let _ = fs::remove_file(self.spirv_path(old.spirv));
        }
        Ok(())
    }

    fn spirv_path(&self, digest: Digest) -> PathBuf {
        self.folder.join(format!("{digest}.spv"))
    }

    /// All of a job that bears on its SPIR-V, written like a command line.
    fn key(&self, job: &Job) -> String {
        let mut words = vec![self.portable(&job.path)];
        words.extend(job.include_dirs.iter().map(|folder| format!("-I{}", self.portable(folder))));
        words.extend(job.defines.iter().map(|(name, value)| format!("-D{name}={value}")));
        words.extend(job.entry_points.iter().map(|(name, stage)| format!("{stage:?}={name}")));
        if job.matrix_order != MatrixOrder::default() {
            words.push(format!("{:?}", job.matrix_order));
        }
        if job.packing != Packing::default() {
            words.push(format!("{:?}", job.packing));
        }
        if job.glsl != GlslDialect::default() {
            words.push(format!("{:?}", job.glsl));
        }
        if job.depth_from_zero {
            words.push("DepthFromZero".to_owned());
        }
        words.join(" ")
    }

    /// A path that means the same on another machine.
    fn portable(&self, path: &Path) -> String {
        let place = self.places.generated.as_ref().and_then(|generated| generated.place_of(path));
        let path = place.as_deref().unwrap_or(path);
        let mut libraries = self.places.libraries.iter();
        let in_library = libraries
            .find_map(|(name, folder)| Some(Path::new(&format!("<{name}>")).join(path.strip_prefix(folder).ok()?)));
        let path = in_library.as_deref().or(path.strip_prefix(&self.places.root).ok()).unwrap_or(path);
        path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
    }

    fn local(&self, portable: &str) -> PathBuf {
        let in_library = portable.strip_prefix('<').and_then(|rest| rest.split_once(">/"));
        let in_library = in_library.and_then(|(name, file)| Some(self.places.libraries.get(name)?.join(file)));
        in_library.unwrap_or_else(|| self.places.locate(portable.as_ref()))
    }
}

fn read_index(path: &Path) -> Result<BTreeMap<String, Entry>, String> {
    let damaged = |error: serde_json::Error| format!("`{INDEX}` is damaged ({error})");
    let text = driver::read_text(path).map_err(|_| "there is none yet")?;
    match serde_json::from_str(&text).map_err(damaged)? {
        Header { format: 1..=FORMAT } => Ok(serde_json::from_str::<Index>(&text).map_err(damaged)?.shaders),
        Header { format } => Err(format!("a later release of shaderx wrote it, in format {format}")),
    }
}
