//! Finds what a shader includes, and makes the copies that shaderc compiles.
//!
//! Only the preprocessor knows which `#include` lines count. So every one is followed, and one that
//! goes wrong is replaced by an `#error`, which speaks only if it is reached.

mod parsed;

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::{fs, io};

use rustc_hash::FxHashMap;

use self::parsed::{Edit, EditKind, Parsed};
use super::generated::without_parent_steps;
use super::job::{self, Job};
use super::lexer;
use crate::compiler::lists::CollectVec;
use crate::compiler::system::files::{Dependency, read_text};
use crate::compiler::system::limits;
use crate::compiler::{Diagnostic, Location};

/// How the `#error` for one of [`Tree::problems`] starts. Its index follows.
pub(crate) const PROBLEM: &str = "shaderx_problem_";

/// How often a file may be inside itself. Each time takes two of the 64 `#if`s that glslang lets nest.
const MOST_RECURSIONS: usize = 30;

/// One shader and all that it may include.
#[derive(Default)]
pub(crate) struct Tree {
    /// What the name of each copy starts with.
    pub prefix: String,
    /// The first is left for the version and the defines. The second is the shader's.
    pub copies: Vec<FileCopy>,
    /// The shader's `#version` directive and its line.
    pub version: Option<(String, u32)>,
    pub problems: Vec<Diagnostic>,
    /// The included files.
    pub dependencies: Vec<Dependency>,
    pub asks_for_target: bool,
    /// Each of those, with the line that first names it.
    pub includes: Vec<(PathBuf, Location)>,
    /// The bytes that the preprocessor will read, if no `#if` or guard makes it skip or repeat any.
    pub expanded_bytes: usize,
}

/// A text for shaderc whose lines are those of the user's file at `path`.
pub(crate) struct FileCopy {
    pub path: PathBuf,
    pub text: String,
}

impl Tree {
    pub fn file_name(&self, index: usize) -> String {
        format!("{}_{index}", self.prefix)
    }

    pub fn include_line(&self, index: usize) -> String {
        format!("#include \"{}\"", self.file_name(index))
    }

    pub fn add(&mut self, path: &Path, text: String) -> usize {
        self.copies.push(FileCopy { path: path.to_owned(), text });
        self.copies.len() - 1
    }

    fn error_line(&mut self, problem: Diagnostic) -> String {
        self.problems.push(problem);
        format!("#error {PROBLEM}{}", self.problems.len() - 1)
    }
}

struct Included {
    parsed: Result<Parsed, Diagnostic>,
    dependency: Dependency,
    /// The same for all paths that lead to the file.
    identity: PathBuf,
    /// The real folder that it was reached in. Through a link, it has other neighbours.
    folder: PathBuf,
    asks_for_target: bool,
}

/// The included files that have been read, so that shaders can share them.
#[derive(Default)]
pub(crate) struct Files(FxHashMap<PathBuf, Rc<Included>>);

impl Files {
    /// Follows the includes of the job's file, which holds `text`.
    pub fn resolve(&mut self, job: &Job, text: &str, prefix: String) -> Result<Tree, Diagnostic> {
        let mut walk = Walk {
            job,
            files: self,
            tree: Tree { prefix, ..Tree::default() },
            seen: FxHashMap::default(),
            guards: FxHashMap::default(),
        };
        walk.tree.add(&job.path, String::new());
        let index = walk.tree.add(&job.path, String::new());
        walk.tree.expanded_bytes = walk.copy(index, &Parsed::new(text.to_owned(), &job.path)?, "", 0);
        Ok(walk.tree)
    }

    fn read(&mut self, path: &Path) -> io::Result<Rc<Included>> {
        if let Some(file) = self.0.get(path) {
            return Ok(Rc::clone(file));
        }
        let text = read_text(path)?;
        let file = Rc::new(Included {
            dependency: Dependency::holding(path, Some(text.as_bytes())),
            identity: fs::canonicalize(path)?,
            asks_for_target: job::asks_for_target(&text),
            folder: real_folder(path),
            parsed: Parsed::new(text, path),
        });
        self.0.insert(path.to_owned(), Rc::clone(&file));
        Ok(file)
    }
}

#[derive(Clone, Copy)]
struct Visit {
    /// The copy to include.
    index: usize,
    /// The bytes that including it again adds, or `None` while its own includes are being followed.
    repeated_bytes: Option<usize>,
}

struct Walk<'a> {
    job: &'a Job,
    files: &'a mut Files,
    tree: Tree,
    /// By the identity and the folder of their file.
    seen: FxHashMap<(PathBuf, PathBuf), Visit>,
    /// For each file with `#pragma once`, the macro that is defined once that is reached.
    guards: FxHashMap<PathBuf, String>,
}

impl Walk<'_> {
    /// Fills in the copy at `index`, and returns its size with what it includes.
    fn copy(&mut self, index: usize, parsed: &Parsed, guard: &str, depth: usize) -> usize {
        let path = self.tree.copies[index].path.clone();
        let (mut text, mut copied, mut bytes) = (String::new(), 0, parsed.text.len());
        // The copy whose name the last `#line` has given to the lines.
        let mut named = index;
        for Edit { span, line, kind } in &parsed.edits {
            let original = &parsed.text[span.clone()];
            // A directive can go on over several lines, and those after it must keep their numbers.
            let in_its_place = |directive: String| "\n".repeat(original.matches('\n').count()) + &directive;
            let replacement = match kind {
                EditKind::Version if depth == 0 && self.tree.version.is_none() => {
                    self.tree.version = Some((original.replace(lexer::SPLICE, ""), *line));
                    in_its_place(String::new())
                }
                EditKind::Version => original.to_owned(),
                EditKind::PragmaOnce if depth == 0 => in_its_place(String::new()),
                EditKind::PragmaOnce => in_its_place(format!("#define {guard}")),
                EditKind::NamedLine { number, file } => {
                    named = self.tree.add(Path::new(file), String::new());
                    in_its_place(format!("#line {number} \"{}\"", self.tree.file_name(named)))
                }
                EditKind::NumberedLine => {
                    format!("{original}\n{} \"{}\"", take_back_lines(1), self.tree.file_name(named))
                }
                EditKind::AllExtensions => {
                    format!("{original}\n#extension GL_GOOGLE_include_directive : enable\n{}", take_back_lines(2))
                }
                EditKind::Include { name, quoted } => {
                    in_its_place(match self.include(&path, *line, name, *quoted, depth + 1) {
                        Ok((included, added)) => {
                            bytes = bytes.saturating_add(added);
                            self.tree.include_line(included)
                        }
                        Err(problem) if problem.location.is_some() => self.tree.error_line(problem),
                        Err(problem) => self.tree.error_line(problem.at(Location::at_line(&path, *line))),
                    })
                }
            };
            text.extend([&parsed.text[copied..span.start], &replacement]);
            copied = span.end;
        }
        self.tree.copies[index].text = text + &parsed.text[copied..];
        bytes
    }

    /// The copy that stands for an included file, and the bytes that including it here adds.
    fn include(
        &mut self,
        from: &Path,
        line: u32,
        name: &str,
        quoted: bool,
        depth: usize,
    ) -> Result<(usize, usize), Diagnostic> {
        let (path, file) = self.find(from, name, quoted)?;
        let (parsed, key) = (file.parsed.as_ref().map_err(Clone::clone)?, (file.identity.clone(), file.folder.clone()));
        match self.seen.get(&key).copied() {
            Some(Visit { index, repeated_bytes: Some(bytes) }) => return Ok((index, bytes)),
            Some(Visit { index, repeated_bytes: None }) => {
                return Ok((self.break_cycle(index, from, cycle(name).at(Location::at_line(from, line))), 0));
            }
            None if depth > limits::INCLUDE_DEPTH => return Err(too_deep()),
            None => {}
        }
        self.tree.asks_for_target |= file.asks_for_target;
        self.tree.includes.push((path.clone(), Location::at_line(from, line)));
        let copy = self.tree.add(&path, String::new());
        let guard = self.guards.entry(file.identity.clone()).or_insert_with(|| format!("shaderx_once_{copy}")).clone();
        let index = if parsed.once { self.include_unless(&guard, copy, &path) } else { copy };
        self.seen.insert(key.clone(), Visit { index, repeated_bytes: None });
        let bytes = self.copy(copy, parsed, &guard, depth);
        let repeated_bytes = Some(if parsed.once || parsed.has_conditions { 0 } else { bytes });
        self.seen.insert(key, Visit { index, repeated_bytes });
        Ok((index, bytes))
    }

    /// A file that includes `target` unless a macro is defined.
    fn include_unless(&mut self, guard: &str, target: usize, path: &Path) -> usize {
        let include = self.tree.include_line(target);
        self.tree.add(path, format!("#ifndef {guard}\n{include}\n#endif\n"))
    }

    /// A file that includes `target`, and fails if that leads back here too often. A cycle with a condition may end.
    fn break_cycle(&mut self, target: usize, path: &Path, problem: Diagnostic) -> usize {
        let (own, include) = (self.tree.copies.len(), self.tree.include_line(target));
        // The compiler goes on after an error, which must not start the cycle again.
        let mut text = "#if defined shaderx_failed\n".to_owned();
        for round in 0..MOST_RECURSIONS {
            let inside = format!("shaderx_inside_{own}_{round}");
            text += &format!("#elif !defined {inside}\n#define {inside}\n{include}\n#undef {inside}\n");
        }
        text += &format!("#else\n#define shaderx_failed\n{}\n#endif\n", self.tree.error_line(problem));
        self.tree.add(path, text)
    }

    fn find(&mut self, from: &Path, name: &str, quoted: bool) -> Result<(PathBuf, Rc<Included>), Diagnostic> {
        let candidates = candidates(self.job, name, quoted.then_some(from));
        for path in &candidates {
            let file = self.files.read(path);
            let dependency = file.as_ref().map_or_else(|_| Dependency::on(path), |file| file.dependency.clone());
            self.tree.dependencies.push(dependency);
            match file {
                Ok(file) => return Ok((path.clone(), file)),
                Err(error) if path.is_file() => return Err(Diagnostic::new(format!("cannot read `{name}`: {error}"))),
                Err(_) => {}
            }
        }
        Err(not_found(name, &candidates))
    }
}

/// A `#line` after which this many added lines, itself included, do not count. Desktop GLSL before 3.30 numbers the
/// directive's own line, and later versions the next.
fn take_back_lines(added: u32) -> String {
    format!("#line __LINE__ + (__VERSION__ >= 300) - {added}")
}

/// The folder that a path's last part is in, whatever links lead there.
pub(super) fn real_folder(path: &Path) -> PathBuf {
    fs::canonicalize(path.with_file_name(".")).unwrap_or_default()
}

/// Where to look for an included file, in order. `beside` is the file whose folder comes first.
pub(super) fn candidates(job: &Job, name: &str, beside: Option<&Path>) -> Vec<PathBuf> {
    let name = name.replace('\\', "/");
    let beside = beside.map(|file| match job.generated.as_ref().and_then(|generated| generated.place_of(file)) {
        Some(place) => without_parent_steps(&place.with_file_name("").join(&name)),
        None => file.with_file_name("").join(&name),
    });
    let searched = job.include_dirs.iter().map(|folder| folder.join(&name));
    let in_library = name.split_once('/').and_then(|(library, rest)| Some(job.libraries.get(library)?.join(rest)));
    beside
        .into_iter()
        .chain(searched)
        .chain(in_library)
        .map(|path| job.locate(path.components().collect()))
        .collect_vec()
}

pub(super) fn not_found(name: &str, candidates: &[PathBuf]) -> Diagnostic {
    let tried = candidates.iter().map(|path| path.display().to_string()).collect_vec();
    let tried = if tried.is_empty() { String::new() } else { format!("looked for {}; ", tried.join(", ")) };
    Diagnostic::new(format!("cannot find the include `{name}`"))
        .help(format!("{tried}add its folder to the setting `include-dirs`, or depend on the library that exports it"))
}

pub(super) fn cycle(name: &str) -> Diagnostic {
    Diagnostic::new(format!("`{name}` ends up including itself"))
        .help("break the cycle, or start the file with `#pragma once`")
}

pub(super) fn too_deep() -> Diagnostic {
    Diagnostic::new(format!("includes nest deeper than the limit of {}", limits::INCLUDE_DEPTH))
}

pub(super) fn too_large(shader: &Path) -> Diagnostic {
    let limit = limits::SOURCE_BYTES >> 20;
    Diagnostic::new(format!("with its includes, the shader is larger than the limit of {limit} MiB"))
        .at(Location::in_file(shader))
        .help("start each file that is included more than once with `#pragma once`")
}
