//! The build script's side of its conversation with Cargo.

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};

use shaderx::compiler::Diagnostic;
use shaderx::compiler::driver::{self, AppleCompiler, ApplePlatform, CollectVec, Compiler, Places, sort};

use crate::package::{Package, Summary};
use crate::report::{Format, Severity};
use crate::settings::Settings;
use crate::{Report, files, prebuilt};

/// Cargo hands this to the build scripts of dependents as `DEP_<links>_SHADERX_LIBRARIES`.
const LIBRARIES: &str = "SHADERX_LIBRARIES";

pub fn run_build_script(in_code: Settings) -> Result<Summary, Report> {
    // SAFETY: a build script has no reason to close what it inherits from Cargo.
    unsafe { driver::follow_job_server() };
    let places =
        Places { root: folder_in("CARGO_MANIFEST_DIR")?, libraries: libraries_of_dependencies(), generated: None };
    let mut package = Package::open(places, in_code)?;
    let mut directives = Vec::new();
    if package.settings.export.is_some() {
        directives.push(export(&package)?);
    }
    let asks = |settings: &Settings| settings.metallib == Some(true);
    if (asks(&package.settings) || package.settings.shaders.values().any(asks))
        && let Some(platform) = ApplePlatform::of(&env::var("TARGET").unwrap_or_default())
    {
        package.apple = Some(AppleCompiler::find(platform)?);
        let variables = AppleCompiler::VARIABLES.into_iter().chain([platform.variable]);
        directives.extend(variables.map(|variable| format!("rerun-if-env-changed={variable}")));
    }
    let refresh = env::var(prebuilt::REFRESH).is_ok_and(|name| name == package.name);
    let variables = if package.settings.prebuilt.is_some() { &[prebuilt::REFRESH][..] } else { &Compiler::VARIABLES };
    let root = package.places.root.clone();
    let out_dir = folder_in("OUT_DIR")?;
    let summary = driver::with_large_stack(|| package.build(&out_dir, refresh))?;

    let variables = variables.iter().chain(&summary.variables);
    directives.extend(variables.map(|variable| format!("rerun-if-env-changed={variable}")));
    let watched = summary.watched.iter().filter_map(|path| printable(path));
    directives.extend(watched.map(|path| format!("rerun-if-changed={path}")));
    for line in Format::Cargo.render(Severity::Warning, &summary.warnings, &root).lines() {
        directives.push(format!("warning={line}"));
    }
    // A failed script is run again anyway, and Cargo would show these among its errors.
    for directive in &directives {
        println!("cargo::{directive}");
    }
    for program in &summary.compiled {
        eprintln!("shaderx: compiled {}", program.escape_debug());
    }
    Ok(summary)
}

fn folder_in(variable: &str) -> Result<PathBuf, Diagnostic> {
    let missing = || Diagnostic::new(format!("{variable} is not set")).help("call this from a build script, build.rs");
    env::var_os(variable).map(PathBuf::from).ok_or_else(missing)
}

fn libraries_of_dependencies() -> BTreeMap<String, PathBuf> {
    let is_ours = |name: &str| name.starts_with("DEP_") && name.ends_with(LIBRARIES);
    let mut variables = env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_ours)).collect_vec();
    sort(&mut variables);
    let mut libraries = BTreeMap::new();
    for (_, json) in variables {
        libraries.extend(serde_json::from_str::<BTreeMap<_, _>>(&json.to_string_lossy()).unwrap_or_default());
    }
    libraries
}

/// Passes on this package's library with those that it includes from. JSON keeps it on one line.
fn export(package: &Package) -> Result<String, Report> {
    if env::var_os("CARGO_MANIFEST_LINKS").is_none_or(|links| links.is_empty()) {
        let error =
            Diagnostic::new("`export` needs the key `links`, through which Cargo tells dependents where the files are")
                .help(format!("add `links = \"{}-shaders\"` under [package]", package.name));
        return Err(package.report_settings(vec![error]));
    }
    Ok(format!("metadata={LIBRARIES}={}", files::json(&package.places.libraries)?))
}

/// The path, or else the nearest folder above it, that a directive can hold as it is.
fn printable(path: &Path) -> Option<&str> {
    path.ancestors().filter_map(Path::to_str).find(|text| !text.contains(char::is_control) && text.trim() == *text)
}

/// Cargo shows a build script's errors through a pipe, so only its own setting can ask for colour.
pub fn wants_color() -> bool {
    env::var_os("CARGO_TERM_COLOR").is_some_and(|choice| choice == "always")
}
