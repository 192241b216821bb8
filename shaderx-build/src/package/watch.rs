//! What Cargo must watch so that a change to a shader reruns the build script, and one to Rust does not.

use std::path::{Path, PathBuf};

use shaderx::compiler::driver::{CollectVec, Dependency, sort_unique};

use super::Package;
use crate::plan::Plan;

pub fn paths<'a>(
    package: &Package,
    plan: &Plan,
    sources: impl Iterator<Item = &'a Dependency>,
    compilers: impl Iterator<Item = PathBuf>,
) -> Vec<PathBuf> {
    let root = &package.places.root;
    // Cargo looks at all that is in a folder, which notices new, renamed and deleted files.
    let folders = plan.folders.iter().map(|folder| root.join(folder)).collect_vec();
    let mut paths = compilers.collect_vec();
    paths.push(package.manifest.path().to_owned());
    for dependency in sources {
        // Watching what this very script writes would run it again each time.
        let generated = package.places.generated.iter().map(|generated| &generated.folder);
        if folders.iter().chain(generated).any(|folder| is_surely_in(&dependency.path, folder)) {
            continue;
        }
        if dependency.digest.is_some() {
            paths.push(dependency.path.clone());
        } else {
            // Cargo reruns every time for a file that does not exist, so its folder stands for it.
            let folder = dependency.path.ancestors().skip(1).find(|folder| folder.is_dir());
            paths.extend(folder.filter(|folder| !holds_rust(folder, root)).map(Path::to_owned));
        }
    }
    sort_unique(&mut paths);
    [paths, folders].concat()
}

/// By their spelling, since this is asked of every shader in every build.
fn is_surely_in(path: &Path, folder: &Path) -> bool {
    let rest = path.to_str().zip(folder.to_str()).and_then(|(path, folder)| path.strip_prefix(folder));
    rest.is_some_and(|rest| rest.starts_with(std::path::is_separator) && !rest.contains(".."))
}

fn holds_rust(folder: &Path, root: &Path) -> bool {
    let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
    real(root).join("src").starts_with(real(folder))
}
