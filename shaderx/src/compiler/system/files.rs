//! Reads files, and remembers what they held.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::digest::Digest;
use super::limits;

/// A file that a result depends on, as it was when it was read.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Dependency {
    /// The file.
    pub path: PathBuf,
    /// Its contents, whatever their line endings. `None` is a file that was looked for in vain,
    /// and that would change the result by appearing.
    pub digest: Option<Digest>,
}

impl Dependency {
    /// The file as it is now.
    pub fn on(path: &Path) -> Self {
        Self::on_bytes(path, read_bytes(path).ok().as_deref())
    }

    /// The file as it was when it held these bytes. What is not UTF-8 text counts byte by byte.
    pub fn on_bytes(path: &Path, bytes: Option<&[u8]>) -> Self {
        let is_spirv = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("spv"));
        let text = bytes.filter(|_| !is_spirv).and_then(|bytes| text_of(bytes).ok());
        Self::holding(path, text.as_deref().map(str::as_bytes).or(bytes))
    }

    /// Whether the file is still the same.
    pub fn is_current(&self) -> bool {
        let bytes = read_bytes(&self.path).ok();
        // Most files are saved just as the compilers see them, which spares turning them into text.
        bytes.as_deref().map(Digest::of_bytes) == self.digest
            || Self::on_bytes(&self.path, bytes.as_deref()).digest == self.digest
    }

    pub(crate) fn holding(path: &Path, contents: Option<&[u8]>) -> Self {
        Self { path: path.to_owned(), digest: contents.map(Digest::of_bytes) }
    }
}

/// A file's size and time, which tell cheaply whether it has been written to.
pub fn stamp(path: &Path) -> Option<(u64, SystemTime)> {
    let metadata = path.metadata().ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}

/// Reads a source file as the compilers see it: without a byte-order mark, and with `\n` after
/// every line. Bytes that are not UTF-8 become U+FFFD, which does no harm in a comment.
///
/// # Errors
/// If the file cannot be read, is too large, or is not text.
pub fn read_text(path: &Path) -> io::Result<String> {
    text_of(&read_bytes(path)?)
}

pub(crate) fn text_of(bytes: &[u8]) -> io::Result<String> {
    if bytes.contains(&0) {
        return Err(io::Error::other("it holds zero bytes, as UTF-16 does; save it as UTF-8"));
    }
    let mut text = String::from_utf8_lossy(bytes).trim_start_matches('\u{feff}').to_owned();
    if bytes.contains(&b'\r') {
        text = text.replace("\r\n", "\n").replace('\r', "\n");
    }
    if !text.ends_with('\n') {
        text.push('\n');
    }
    Ok(text)
}

pub(crate) fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    // Opening a pipe would wait for ever.
    let metadata = path.metadata()?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    if metadata.len() > limits::SOURCE_BYTES as u64 {
        return Err(io::Error::other(format!("it is larger than the limit of {} MiB", limits::SOURCE_BYTES >> 20)));
    }
    // A `File` by itself would ask for its size again.
    let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
    File::open(path)?.take(u64::MAX).read_to_end(&mut bytes)?;
    Ok(bytes)
}
