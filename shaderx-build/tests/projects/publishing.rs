//! A crate with committed shaders, from its author to a user who has no compiler.

use std::fs;
use std::process::Command;

use crate::cargo::PRINTING_A;
use crate::project::{Project, repository, run};
use crate::{assert_has, storing_value};

const NO_COMPILER: (&str, &str) = ("SHADERX_GLSLC", "no-such-program");

fn author(name: &'static str) -> Project {
    let files = [
        ("src/main.rs", PRINTING_A),
        ("src/lib.rs", "shaderx::include_shader!(\"shaders/a\");"),
        ("shaders/a.comp", &storing_value("#include \"value.glsl\"")),
        ("shaders/value.glsl", "#define VALUE (7000u + MORE)\n"),
        ("shaders/built/notes.txt", "The author's own."),
    ];
    Project::new(name, "prebuilt = \"shaders/built\"\ndefines.MORE = 1", &files)
}

fn refresh(project: &Project) {
    run(project.cargo_command("build").env("SHADERX_REFRESH", project.name)).success();
}

#[test]
fn a_stale_copy_is_an_error_that_names_the_command() {
    let project = author("goes-stale");
    let command = "`SHADERX_REFRESH=goes-stale cargo check`";
    assert_has(&project.build_errors(), &["stale", command]);
    refresh(&project);
    assert_eq!(project.build(), ["shaders/a"]);

    project.edit("shaders/value.glsl", "\n", "\r\n");
    assert!(project.build().is_empty(), "a checkout on Windows is not stale");
    project.edit("shaders/value.glsl", "7000", "8000");
    assert_has(&project.cargo("build").failure(), &["`shaders/value.glsl` has changed", command]);
    refresh(&project);
    assert_has(&run(project.cargo_command("run").envs([NO_COMPILER])).success(), &["8001"]);

    let copy = project.files("shaders/built");
    assert_eq!(copy.len(), 3, "one binary, the index and the notes");
    let root = project.root().file_name().unwrap().to_str().unwrap();
    assert!(copy.values().all(|bytes| !String::from_utf8_lossy(bytes).contains(root)));
    project.edit("Cargo.toml", "MORE = 1", "MORE = 2");
    assert_has(&project.build_errors(), &["none for these settings", command]);
    project.edit("Cargo.toml", "MORE = 2", "MORE = 1");
    project.write(&format!("shaders/built/{}", copy.keys().find(|name| name.ends_with(".spv")).unwrap()), "junk");
    assert_has(&project.build_errors(), &["missing or damaged", command]);
}

/// The folders in `tests/stored` are never written again.
#[test]
fn a_copy_in_each_format_opens_and_a_later_format_is_named() {
    let project = Project::new("stored", "prebuilt = \"shaders/built\"\ndefines.MORE = 1", &[]);
    let stored = repository().join("shaderx-build/tests/stored/format-1");
    run(Command::new("cp").arg("-r").arg(stored).arg(project.path("shaders"))).success();
    assert_eq!(project.build(), ["shaders/a"]);
    assert_has(&project.code("a", ".wgsl")[0], &["7001"]);

    project.edit("shaders/built/index.json", "\"format\": 1", "\"format\": 3");
    assert_has(&project.build_errors(), &["a later release of shaderx wrote it"]);
}

#[test]
fn a_packaged_crate_builds_when_vendored_below_a_workspace_without_glslc() {
    let library = author("published");
    refresh(&library);
    library.cargo("package --no-verify --exclude-lockfile --target-dir packaged").success();

    let main = "fn main() { print!(\"{}\", published::COMPUTE.msl); }";
    let app = Project::new("vendors", "[workspace]", &[("src/main.rs", main)]);
    fs::remove_file(app.path("build.rs")).unwrap();
    app.edit("Cargo.toml", "[dependencies]", "[dependencies]\npublished = { version = \"0.1\", registry = \"own\" }");
    // This is what `cargo vendor` makes of a registry, without a copy of every other crate.
    app.write("vendor/published-0.1.0/.cargo-checksum.json", "{\"files\":{}}");
    let archive = library.path("packaged/package/published-0.1.0.crate");
    run(Command::new("tar").arg("-xf").arg(archive).current_dir(app.path("vendor"))).success();
    drop(library);
    let mut cargo = app.cargo_command("run");
    let sources = "registries.own.index = \"file:///own\"\nsource.vendored.directory = \"vendor\"\n\
        source.own = { registry = \"file:///own\", replace-with = \"vendored\" }\n";
    app.write(".cargo/config.toml", app.read(".cargo/config.toml") + sources);
    // Cargo takes a registry's crate for unchanged, so an earlier run's build must go.
    app.cargo("clean --package published").success();
    assert_has(&run(cargo.envs([NO_COMPILER])).success(), &["7001"]);
}
