//! OpenGL's GLSL: its pictures against Mesa's, what the host sees of it, and its errors.

mod errors;
mod interface;
mod pictures;

use std::fs;
use std::path::{Path, PathBuf};

use shaderx::compiler::Options;
use shaderx::compiler::driver::Job;
use shaderx::compiler::model::Program;
use shaderx_tests::opengl::{self, Source};

fn cases() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("cases/opengl")
}

/// Reads files, each given as its name and its text. Only those with a stage are shaders.
fn read_with(files: &[(&str, &str)], change: impl Fn(&mut Job)) -> (Vec<Source>, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let mut jobs: Vec<Job> = files.iter().map(|(name, _)| opengl::job(folder.path().join(name))).collect();
    jobs.retain(|job| job.language().is_some());
    jobs.iter_mut().for_each(change);
    (Source::read_jobs(&jobs), folder)
}

#[track_caller]
fn build(files: &[(&str, &str)]) -> Program {
    opengl::translate(&read_with(files, |_| {}).0, &Options::default()).unwrap()
}

/// The program of these files in `cases/opengl`.
#[track_caller]
fn build_case(names: &[&str]) -> Program {
    let paths: Vec<PathBuf> = names.iter().map(|name| cases().join(name)).collect();
    opengl::translate(&Source::read_all(&paths), &Options::default()).unwrap()
}
