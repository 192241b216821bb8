//! The texts that `Builder::source` adds. They become files, so that errors can show them and editors open them.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Component, Path};

use shaderx::compiler::Diagnostic;
use shaderx::compiler::driver::Generated;

use crate::files;

/// Writes `sources` under `out_dir`, in place of those of the last build.
pub fn write(sources: &BTreeMap<String, String>, root: &Path, out_dir: &Path) -> Result<Option<Generated>, Diagnostic> {
    if sources.is_empty() {
        return Ok(None);
    }
    for path in sources.keys() {
        if path.is_empty() || !Path::new(path).components().all(|part| matches!(part, Component::Normal(_))) {
            return Err(Diagnostic::new(format!("the path `{path}` of a generated source is not inside the package"))
                .help("name it as a file of the package would be named, such as `shaders/generated.wgsl`"));
        }
        if root.join(path).exists() {
            return Err(Diagnostic::new(format!("a generated source has the path `{path}`, and so has a file"))
                .help("give one of them another name"));
        }
    }
    let folder = out_dir.join("shaderx/sources");
    let folder = std::path::absolute(&folder).unwrap_or(folder);
    // An include must not find what an earlier build left.
    if folder.exists() {
        fs::remove_dir_all(&folder)
            .map_err(|error| Diagnostic::new(format!("cannot empty {}: {error}", folder.display())))?;
    }
    for (path, text) in sources {
        files::write(&folder.join(path), text.as_bytes())?;
    }
    Ok(Some(Generated { root: root.to_owned(), folder }))
}
