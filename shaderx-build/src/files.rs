//! Writing files so that a reader sees the old contents or the new, never a part.

use std::path::Path;
use std::{fs, io, process};

use shaderx::compiler::Diagnostic;

/// Replaces the file, making its folder if need be.
pub fn write(path: &Path, contents: &[u8]) -> Result<(), Diagnostic> {
    let mut temporary = path.as_os_str().to_owned();
    temporary.push(format!(".{}~", process::id()));
    let written = match (fs::write(&temporary, contents), path.parent()) {
        (Err(error), Some(folder)) if error.kind() == io::ErrorKind::NotFound => {
            fs::create_dir_all(folder).and_then(|()| fs::write(&temporary, contents))
        }
        (written, _) => written,
    };
    written.and_then(|()| fs::rename(&temporary, path)).map_err(|error| {
        let _ = fs::remove_file(&temporary);
        Diagnostic::new(format!("cannot write {}: {error}", path.display()))
    })
}

/// Like [`write`], but leaves a file that is already right alone, with its time.
pub fn write_if_changed(path: &Path, contents: &[u8]) -> Result<(), Diagnostic> {
    if fs::read(path).is_ok_and(|old| old == contents) { Ok(()) } else { write(path, contents) }
}

/// Fails only for a path that is not UTF-8.
pub fn json(value: &impl serde::Serialize) -> Result<String, Diagnostic> {
    serde_json::to_string(value).map_err(|error| Diagnostic::new(error.to_string()))
}
