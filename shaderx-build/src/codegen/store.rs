//! The folder of generated files. It is flat, so that any of them can include any other by name.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use shaderx::compiler::Diagnostic;
use shaderx::compiler::driver::{self, Digest};

use crate::files;

/// The ending of the file that `include_shader!` includes.
pub const RUST: &str = ".rs";
/// The ending of the file that a folder's Rust is put together from.
pub const DRAFT: &str = ".draft";
/// The ending of the file with the warnings about a folder, as JSON.
pub const WARNINGS: &str = ".warnings";

/// Its path ends in a separator. Appending to that is much quicker than `Path::join` in a build script.
pub struct Store(OsString);

impl Store {
    pub fn new(out_dir: &Path) -> Self {
        // `include_shader!` knows this place too.
        Self(out_dir.join("shaderx/rust/").into())
    }

    pub fn read(&self, stem: &str, ending: &str) -> Result<String, Diagnostic> {
        let path = self.path(stem, ending);
        fs::read_to_string(&path).map_err(|error| Diagnostic::new(format!("cannot read {}: {error}", path.display())))
    }

    pub fn write(&self, stem: &str, ending: &str, contents: impl AsRef<[u8]>) -> Result<(), Diagnostic> {
        files::write_if_changed(&self.path(stem, ending), contents.as_ref())
    }

    /// A number that changes when one of the files does. `None` if one is missing.
    pub fn stamp<'a>(&self, stem: &str, endings: impl IntoIterator<Item = &'a str>) -> Option<Digest> {
        let mut stamp = Digest::of(stem);
        for ending in endings {
            stamp = Digest::of(&(stamp, driver::stamp(&self.path(stem, ending))?));
        }
        Some(stamp)
    }

    fn path(&self, stem: &str, ending: &str) -> PathBuf {
        let mut path = OsString::with_capacity(self.0.len() + stem.len() + ending.len());
        path.push(&self.0);
        path.push(stem);
        path.push(ending);
        path.into()
    }
}

/// A file stem for a program or folder, which is also valid in an identifier on any file system.
pub fn stem(path: &str) -> String {
    let name = path.trim_end_matches('/').rsplit('/').next().unwrap_or(path);
    let readable: String = name.chars().filter(char::is_ascii_alphanumeric).take(24).collect();
    format!("{}_{:.16}", readable.to_ascii_lowercase(), Digest::of_bytes(path.as_bytes()).to_string())
}
