//! Files that a build script made. They lie outside the package, but count as if they were in it.

use std::path::{Component, Path, PathBuf};

use serde::Serialize;

/// A folder whose files are laid over those of a package.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "hot-reload", derive(serde::Deserialize))]
pub struct Generated {
    /// The package's folder.
    pub root: PathBuf,
    /// Holds each generated file under its path in the package, and nothing else.
    pub folder: PathBuf,
}

impl Generated {
    /// Where the file really is that has this place in the package.
    pub fn locate(&self, place: PathBuf) -> PathBuf {
        let direct = without_parent_steps(&place);
        match direct.strip_prefix(&self.root).map(|path| self.folder.join(path)) {
            Ok(generated) if generated.is_file() => generated,
            _ => place,
        }
    }

    /// The place in the package of a generated file, or `None` for any other.
    pub fn place_of(&self, file: &Path) -> Option<PathBuf> {
        Some(self.root.join(file.strip_prefix(&self.folder).ok()?))
    }
}

/// Resolves `..` by its spelling, since the folder of a generated file need not exist in the package.
pub(super) fn without_parent_steps(path: &Path) -> PathBuf {
    let mut direct = PathBuf::new();
    for component in path.components() {
        if component != Component::ParentDir || !direct.pop() {
            direct.push(component);
        }
    }
    direct
}
