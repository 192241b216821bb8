//! `shaderx check`.

use std::collections::{BTreeMap, BTreeSet};
use std::env;
use std::path::PathBuf;
use std::process::Command;

use cargo_metadata::{DependencyKind, Metadata, MetadataCommand};
use shaderx::compiler::Diagnostic;
use shaderx::compiler::driver::Places;

use super::{Terminal, watch};
use crate::package::Package;
use crate::settings::Settings;
use crate::{Report, names};

#[derive(clap::Args)]
pub struct Arguments {
    /// The Cargo.toml of the workspace or of one of its packages [default: the nearest]
    #[arg(long, value_name = "PATH")]
    manifest_path: Option<PathBuf>,
    /// Checks only this package
    #[arg(short, long = "package", value_name = "NAME")]
    packages: Vec<String>,
    /// Checks again whenever a shader or a manifest changes
    #[arg(long)]
    watch: bool,
}

pub fn run(arguments: &Arguments, terminal: &Terminal) -> Result<(), Report> {
    let metadata = read_workspace(arguments)?;
    let members = chosen_members(&metadata, &arguments.packages)?;
    if !arguments.watch {
        return check(&metadata, &members, terminal, &mut BTreeSet::new());
    }
    watch::repeat(|watched| {
        let result = check(&metadata, &members, terminal, watched).map_err(|report| terminal.report(&report));
        terminal.finish_round(result.is_ok());
    })
}

/// Adds the files and folders that the result depends on to `watched`.
fn check(
    metadata: &Metadata,
    members: &[&cargo_metadata::Package],
    terminal: &Terminal,
    watched: &mut BTreeSet<PathBuf>,
) -> Result<(), Report> {
    let (mut errors, here) = (Vec::new(), env::current_dir().unwrap_or_default());
    for member in members {
        let out_dir = metadata.target_directory.as_std_path().join("shaderx-check").join(member.name.as_str());
        watched.insert(member.manifest_path.clone().into());
        match open(metadata, member).and_then(|package| package.build(&out_dir, false)) {
            Ok(summary) => {
                terminal.warn(&summary.warnings, &here);
                let count = summary.compiled.len() + summary.reused;
                terminal.status("Checked", &format!("{}: {count} program(s)", member.name));
                watched.extend(summary.watched);
            }
            Err(report) => {
                errors.extend_from_slice(report.errors());
                watched.extend(report.watched);
            }
        }
    }
    if errors.is_empty() { Ok(()) } else { Err(Report::new(errors, &here)) }
}

fn read_workspace(arguments: &Arguments) -> Result<Metadata, Diagnostic> {
    let mut command = MetadataCommand::new();
    if let Some(path) = &arguments.manifest_path {
        command.manifest_path(path);
    }
    // Otherwise Cargo would download the dependencies of every other platform.
    let rustc = env::var_os("RUSTC").unwrap_or_else(|| "rustc".into());
    if let Some(host) =
        Command::new(rustc).args(["--print", "host-tuple"]).output().ok().filter(|run| run.status.success())
    {
        command.other_options([format!("--filter-platform={}", String::from_utf8_lossy(&host.stdout).trim())]);
    }
    command.exec().map_err(|error| Diagnostic::new(format!("cannot read the workspace\n{error}")))
}

fn chosen_members<'a>(
    metadata: &'a Metadata,
    names: &[String],
) -> Result<Vec<&'a cargo_metadata::Package>, Diagnostic> {
    let mut members = metadata.workspace_packages();
    members.retain(|member| {
        let builds_shaders =
            |on: &cargo_metadata::Dependency| on.name == "shaderx-build" && on.kind == DependencyKind::Build;
        member.metadata.get("shaderx").is_some() || member.dependencies.iter().any(builds_shaders)
    });
    let known = || members.iter().map(|member| member.name.as_str());
    if let Some(name) = names.iter().find(|name| !known().any(|known| known == *name)) {
        return Err(names::suggest(Diagnostic::new(format!("no package `{name}` here builds shaders")), name, known()));
    }
    if members.is_empty() {
        return Err(Diagnostic::new("no package of this workspace builds shaders")
            .help("add shaderx-build to a package's [build-dependencies], or use `shaderx compile`"));
    }
    members.retain(|member| names.is_empty() || names.iter().any(|name| member.name == name));
    Ok(members)
}

/// The package with the libraries that Cargo would tell its build script of.
fn open(metadata: &Metadata, package: &cargo_metadata::Package) -> Result<Package, Report> {
    let node = metadata.resolve.iter().flat_map(|resolve| &resolve.nodes).find(|node| node.id == package.id);
    let dependencies = node.iter().flat_map(|node| &node.deps);
    let dependencies = dependencies.filter(|on| on.dep_kinds.iter().any(|usage| usage.kind == DependencyKind::Normal));
    let mut libraries = BTreeMap::new();
    for library in dependencies.map(|on| &metadata[&on.pkg]).filter(|on| on.metadata["shaderx"]["export"].is_string()) {
        libraries.extend(open(metadata, library)?.places.libraries);
    }
    let root = package.manifest_path.as_std_path().with_file_name("");
    Package::open(Places { root: root.components().collect(), libraries, generated: None }, Settings::default())
}
