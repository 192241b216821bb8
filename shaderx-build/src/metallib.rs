//! The setting `metallib`: adds what Apple's compiler makes of it to each module's Metal code.

use std::fs;
use std::path::Path;

use rustc_hash::FxHashMap;
use shaderx::compiler::Diagnostic;
use shaderx::compiler::driver::{AppleCompiler, CollectVec, Digest, Loaded, parallel_map};
use shaderx::compiler::model::{Msl, Program};

use crate::files;

/// Compiles on all cores, and equal code once. `cache` keeps the libraries for later builds.
///
/// Returns the errors of each program.
pub fn add_libraries(
    compiler: &AppleCompiler,
    programs: &mut [(&mut Program, &Loaded<'_>)],
    cache: Option<&Path>,
) -> Vec<Vec<Diagnostic>> {
    let key = |msl: &Msl| Digest::of(&(compiler, compiler.flags(msl), &msl.source));
    let mut distinct = FxHashMap::default();
    for (program, loaded) in programs.iter() {
        for (file, code) in program.code.iter().enumerate() {
            distinct.extend(code.built_msl().map(|msl| (key(msl), (msl, loaded.path(file)))));
        }
    }
    let compile = |(key, (msl, path))| (key, through_cache(cache, key, || compiler.compile(msl, path)));
    let libraries: FxHashMap<_, _> = parallel_map(distinct.into_iter().collect_vec(), compile).into_iter().collect();

    let mut errors = Vec::new();
    for (program, loaded) in programs {
        let mut own = Vec::new();
        for (file, code) in program.code.iter_mut().enumerate() {
            let Some(Ok(msl)) = &mut code.msl else { continue };
            match &libraries[&key(msl)] {
                Ok(library) => msl.library = Some(library.clone()),
                Err(error) => {
                    let placed =
                        loaded.msl_with_lines(file).and_then(|msl| compiler.compile(&msl, loaded.path(file)).err());
                    own.push(placed.unwrap_or_else(|| error.clone()));
                }
            }
        }
        errors.push(own);
    }
    errors
}

/// An edit to one stage, or to one variant's branch, leaves the other libraries of its program as they were.
fn through_cache(
    cache: Option<&Path>,
    key: Digest,
    compile: impl FnOnce() -> Result<Vec<u8>, Diagnostic>,
) -> Result<Vec<u8>, Diagnostic> {
    let Some(path) = cache.map(|folder| folder.join(key.to_string())) else { return compile() };
    // Each file starts with the digest of the rest.
    let checksum = |library: &[u8]| Digest::of_bytes(library).to_string().into_bytes();
    let stored = fs::read(&path).unwrap_or_default();
    if let Some((start, library)) = stored.split_at_checked(checksum(&[]).len())
        && start == checksum(library)
    {
        return Ok(library.to_vec());
    }
    let library = compile()?;
    files::write(&path, &[&checksum(&library)[..], &library].concat())?;
    Ok(library)
}
