//! Errors and warnings, as people and editors read them.

mod format;
mod snippets;

use std::fmt;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};
use shaderx::compiler::Diagnostic;

pub(crate) use self::format::{Format, Severity};

/// All that is wrong with a build. It displays each error with the line that it is about.
#[derive(Clone)]
pub struct Report {
    errors: Vec<Diagnostic>,
    /// Paths are shown from here.
    root: PathBuf,
    /// The files and folders whose change may mend it.
    #[cfg_attr(not(feature = "cli"), allow(dead_code))]
    pub(crate) watched: Vec<PathBuf>,
}

impl Report {
    /// Joins equal errors, which a shared file or a missing compiler gives many shaders.
    pub(crate) fn new(all: Vec<Diagnostic>, root: &Path) -> Self {
        let (mut errors, mut indices, mut remarks) = (Vec::new(), FxHashMap::default(), FxHashSet::default());
        for mut error in all {
            let related = std::mem::take(&mut error.related);
            let index = *indices.entry((error.message.clone(), error.location.clone())).or_insert_with(|| {
                errors.push(error);
                errors.len() - 1
            });
            errors[index].related.extend(related.into_iter().filter(|remark| remarks.insert((index, remark.clone()))));
        }
        Self { errors, root: root.to_owned(), watched: Vec::new() }
    }

    pub(crate) fn watching(self, watched: Vec<PathBuf>) -> Self {
        Self { watched, ..self }
    }

    /// The errors.
    pub fn errors(&self) -> &[Diagnostic] {
        &self.errors
    }

    pub(crate) fn render(&self, format: Format) -> String {
        format.render(Severity::Error, &self.errors, &self.root)
    }
}

impl From<Diagnostic> for Report {
    fn from(error: Diagnostic) -> Self {
        Self::new(vec![error], Path::new(""))
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.render(Format::Human { color: false }).trim_end())
    }
}

// This is what a `main` that returns the error prints.
impl fmt::Debug for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Report {}

/// Keeps the first of equal warnings, which a shared file or many variants give.
pub(crate) fn once_each(mut warnings: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let mut seen = FxHashSet::default();
    warnings.retain(|it| seen.insert((it.message.clone(), it.location.clone())));
    warnings
}
