//! The files of one job. Each is read once, so that what is compiled is what the cache is told.

use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::token::{self, Position, Token};
use crate::compiler::read::job::{self, Job, Outcome};
use crate::compiler::read::lexer::{self, Syntax};
use crate::compiler::read::{includes, spaces};
use crate::compiler::system::files::{self, Dependency};
use crate::compiler::{Diagnostic, Location};

pub(crate) struct Files<'j> {
    pub job: &'j Job,
    /// In the order in which they were first needed. The job's own is the first.
    files: Vec<File>,
    /// What has been read or looked for, besides the job's own file.
    dependencies: Vec<Dependency>,
    pub asks_for_target: bool,
    pub warnings: Vec<Diagnostic>,
    includes: Vec<(PathBuf, Location)>,
}

#[derive(Default)]
struct File {
    path: PathBuf,
    /// The same for all paths that lead to the file.
    identity: Option<PathBuf>,
    bytes: Vec<u8>,
    lines: Option<Rc<[Vec<Token>]>>,
    is_included: bool,
}

impl<'j> Files<'j> {
    /// `text` is that of the job's file.
    pub fn new(job: &'j Job, text: &str) -> Self {
        let own = File {
            path: job.path.clone(),
            identity: fs::canonicalize(&job.path).ok(),
            bytes: text.into(),
            ..File::default()
        };
        Self {
            job,
            files: vec![own],
            dependencies: Vec::new(),
            asks_for_target: false,
            warnings: Vec::new(),
            includes: Vec::new(),
        }
    }

    /// The outcome of the work that has read these files.
    pub fn into_outcome<T>(self, module: Result<T, Vec<Diagnostic>>) -> Outcome<T> {
        let Self { dependencies, asks_for_target, warnings, includes, .. } = self;
        Outcome { module, dependencies, asks_for_target, warnings, includes }
    }

    /// Records that a line brings in a file, so that an error in that can show the way there.
    pub fn note_include(&mut self, file: usize, at: Position) {
        if !std::mem::replace(&mut self.files[file].is_included, true) && file > 0 {
            self.includes.push((self.path(file).to_owned(), Location::at_line(self.path(at.file), at.line)));
        }
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(|file| file.path.as_path())
    }

    pub fn path(&self, file: usize) -> &Path {
        &self.files[file].path
    }

    pub fn bytes(&self, file: usize) -> &[u8] {
        &self.files[file].bytes
    }

    /// What all files hold, joined.
    pub fn all_text(&self) -> String {
        self.files.iter().map(|file| encoding_rs::UTF_8.decode(&file.bytes).0).collect()
    }

    pub fn error(&self, at: Position, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(message).at(Location::at_line(self.path(at.file), at.line))
    }

    /// Where to look for `name`, in order. `beside` is the file whose folder comes first.
    pub fn candidates(&self, name: &str, beside: Option<usize>) -> Vec<PathBuf> {
        includes::candidates(self.job, name, beside.map(|file| self.path(file)))
    }

    /// The first of these files that exists. Those before it are dependencies too, since they may appear.
    pub fn find(&mut self, candidates: &[PathBuf]) -> Result<Option<usize>, Diagnostic> {
        for path in candidates {
            let identity = fs::canonicalize(path).ok().filter(|real| real.is_file());
            let known = self.files.iter().position(|file| identity.is_some() && file.identity == identity);
            if known.is_some_and(|file| self.path(file) == path) {
                return Ok(known);
            }
            let bytes = match known {
                Some(file) => Ok(self.files[file].bytes.clone()),
                None => files::read_bytes(path),
            };
            self.dependencies.push(Dependency::on_bytes(path, bytes.as_deref().ok()));
            match bytes {
                Ok(_) if known.is_some() => return Ok(known),
                Ok(bytes) => {
                    self.files.push(File { path: path.clone(), identity, bytes, ..File::default() });
                    return Ok(Some(self.files.len() - 1));
                }
                Err(error) if identity.is_some() => {
                    return Err(Diagnostic::new(format!("cannot read `{}`: {error}", path.display())));
                }
                Err(_) => {}
            }
        }
        Ok(None)
    }

    /// Like [`Self::find`], but a file that a link puts in another folder is another file there, with other neighbours.
    pub(super) fn find_in_place(&mut self, candidates: &[PathBuf]) -> Result<Option<usize>, Diagnostic> {
        for path in candidates {
            let Some(found) = self.find(std::slice::from_ref(path))? else { continue };
            if self.path(found) == path {
                return Ok(Some(found));
            }
            let folder = includes::real_folder(path);
            let is_there = |file: usize| self.is_same(file, found) && includes::real_folder(self.path(file)) == folder;
            if let Some(known) = (0..self.files.len()).find(|&file| is_there(file)) {
                return Ok(Some(known));
            }
            let File { identity, bytes, .. } = &self.files[found];
            self.files.push(File {
                path: path.clone(),
                identity: identity.clone(),
                bytes: bytes.clone(),
                ..File::default()
            });
            return Ok(Some(self.files.len() - 1));
        }
        Ok(None)
    }

    /// Whether two files are one on the disk.
    pub(super) fn is_same(&self, a: usize, b: usize) -> bool {
        self.files[a].identity == self.files[b].identity
    }

    /// A file that only a `#line` names.
    pub(super) fn add_name(&mut self, name: &str) -> usize {
        let known = self.files.iter().position(|file| file.path == Path::new(name));
        known.unwrap_or_else(|| {
            self.files.push(File { path: name.into(), ..File::default() });
            self.files.len() - 1
        })
    }

    pub fn lines(&mut self, index: usize) -> Result<Rc<[Vec<Token>]>, Diagnostic> {
        let file = &mut self.files[index];
        if let Some(lines) = &file.lines {
            return Ok(Rc::clone(lines));
        }
        let text = files::text_of(encoding_rs::UTF_8.decode(&file.bytes).0.as_bytes()).map_err(|error| {
            Diagnostic::new(format!("cannot read the file: {error}")).at(Location::in_file(&file.path))
        })?;
        lexer::check_comments(&text, &file.path)?;
        if let Some(offset) = lexer::tokens(&text, Syntax::C).find_unclosed_comment() {
            return Err(Diagnostic::new(lexer::UNCLOSED_COMMENT).at(Location::after(&file.path, &text[..offset])));
        }
        spaces::check_directives(&text, Syntax::C, &file.path)?;
        self.asks_for_target |= job::asks_for_target(&text);
        Ok(Rc::clone(file.lines.insert(token::lines(&text, index).into())))
    }
}

/// Reads a job's file and has `work` go on from it. The outcome depends on all that `work` has read.
pub(crate) fn with_files<T>(job: &Job, work: impl FnOnce(&mut Files<'_>) -> Result<T, Vec<Diagnostic>>) -> Outcome<T> {
    job::read_shader(&job.path).and_read(|text| {
        let mut files = Files::new(job, &text);
        let module = work(&mut files);
        files.into_outcome(module)
    })
}
