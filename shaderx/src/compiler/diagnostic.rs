//! What goes wrong, and where.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

/// A place in a user's file.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Location {
    /// The file, as it was named to the compiler.
    pub path: PathBuf,
    /// The line, from 1. SPIR-V without debug information has none.
    pub line: Option<u32>,
    /// The character in that line, from 1, where the compiler knows it.
    pub column: Option<u32>,
}

impl Location {
    /// A file as a whole.
    pub fn in_file(path: &Path) -> Self {
        Self { path: path.to_owned(), line: None, column: None }
    }

    /// A line of a file, from 1.
    pub fn at_line(path: &Path, line: u32) -> Self {
        Self { path: path.to_owned(), line: Some(line), column: None }
    }

    /// The line of a file on which the text `before`, from the file's start, ends.
    pub(crate) fn after(path: &Path, before: &str) -> Self {
        Self::at_line(path, 1 + before.matches('\n').count() as u32)
    }
}

/// One error or warning about a shader.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Diagnostic {
    /// What is wrong. A refusal names the feature and the target.
    pub message: String,
    /// Where it is wrong.
    pub location: Option<Location>,
    /// Other places that take part, each with a remark.
    pub related: Vec<(Location, String)>,
    /// The way out.
    pub help: Option<String>,
}

impl Diagnostic {
    /// An error with no place yet.
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), location: None, related: Vec::new(), help: None }
    }

    /// Sets the place.
    #[must_use]
    pub fn at(mut self, location: Location) -> Self {
        self.location = Some(location);
        self
    }

    /// Adds a second place.
    #[must_use]
    pub fn and_at(mut self, location: Location, remark: impl Into<String>) -> Self {
        self.related.push((location, remark.into()));
        self
    }

    /// Sets the way out.
    #[must_use]
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.path.display())?;
        for number in [self.line, self.column].into_iter().flatten() {
            write!(f, ":{number}")?;
        }
        Ok(())
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(location) = &self.location {
            write!(f, "{location}: ")?;
        }
        f.write_str(&self.message)?;
        for (location, remark) in &self.related {
            write!(f, "\n  {location}: {remark}")?;
        }
        if let Some(help) = &self.help {
            write!(f, "\n  help: {help}")?;
        }
        Ok(())
    }
}

impl std::error::Error for Diagnostic {}

/// Turns a panic, which is a fault of shaderx's, into an error for one shader.
pub(crate) fn catch_panic<T>(path: &Path, work: impl FnOnce() -> Result<T, Diagnostic>) -> Result<T, Diagnostic> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| {
        let error = Diagnostic::new("internal error in shaderx").at(Location::in_file(path));
        Err(error.help("please report it, with this shader"))
    })
}
