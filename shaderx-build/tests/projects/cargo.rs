//! What only Cargo can show: the build script's directives, and the crate that comes out.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::project::{Project, Ran, manifest, run};
use crate::{FRAGMENT, VERTEX, assert_has, storing, storing_value};

/// Prints all the WGSL of the module `a`.
pub const PRINTING_A: &str =
    r#"mod a { shaderx::include_shader!("shaders/a"); } fn main() { print!("{}", a::COMPUTE.wgsl); }"#;

/// The programs that a `-vv` run compiled, or `None` if the build script did not run.
fn compiled(project: &Project, ran: Ran) -> Option<Vec<String>> {
    assert_eq!(ran.code, Some(0), "{}", ran.stderr);
    let programs = ran.stderr.lines().filter_map(|line| Some(line.split_once("shaderx: compiled ")?.1.to_owned()));
    ran.stdout.contains(&format!("[{} 0.1.0] cargo::", project.name)).then(|| programs.collect())
}

#[test]
fn a_new_package_does_the_main_job_and_links_no_compiler() {
    let main = r#"#![deny(warnings)]
        mod lit { shaderx::include_shader!("shaders/lit"); }
        mod one { shaderx::include_shader!("shaders/2d blür-x.COMP"); }
        mod all { shaderx::include_shader!("shaders"); }
        fn main() {
            let scene = lit::Scene { exposure: 1.5, ..Default::default() };
            assert_eq!(shaderx::bytemuck::bytes_of(&scene)[12..16], 1.5f32.to_le_bytes());
            assert_eq!(size_of::<all::lit::Scene>(), 64);
            assert!(lit::VERTEX.wgsl.contains("@vertex") && lit::FRAGMENT.msl.contains("fragment"));
            assert!(lit::PROGRAM.reload.is_none());
            let variant = one::Variant { count: one::Count::default(), loud: true };
            assert!(one::COMPUTE.wgsl.contains("7001") && variant.compute().wgsl.contains("7002"));
        }"#;
    let hostile = "shaders/\"# *\\ {x}\ncargo::error=broken out\n.comp";
    let files = [
        ("src/main.rs", main),
        ("shaders/lit.vert", VERTEX),
        ("shaders/lit.frag", FRAGMENT),
        (
            "shaders/2d blür-x.COMP",
            &storing_value("#ifdef LOUD\n#define VALUE 7002u\n#else\n#define VALUE 7001u\n#endif"),
        ),
        (hostile, &storing_value("// \"#\"## */\n#include \"../other/value.glsl\"")),
        ("other/value.glsl", "#define VALUE 1u"),
    ];
    let settings = "shaders.\"shaders/2d*\".variants = { COUNT = [1, 2], LOUD = [false, true] }";
    let project = Project::new("main-job", settings, &files);
    project.cargo("run").success();

    let tree = project.cargo("tree --edges normal,no-proc-macro --prefix none").success();
    let crates: Vec<&str> = tree.lines().filter_map(|line| line.split(' ').next()).collect();
    assert_eq!(crates, ["main-job", "shaderx", "bytemuck"]);

    let missing = run(project.cargo_command("build").env("SHADERX_GLSLC", "no-such-program")).failure();
    assert_has(&missing, &["cannot find `no-such-program`", "help: install"]);
    assert_eq!(missing.matches("cannot find").count(), 1);
}

#[test]
fn cargo_reruns_the_script_for_shaders_and_compilers_but_not_for_rust() {
    let compiler =
        |version: &str| format!("#!/bin/sh\n[ \"$1\" = --version ] && echo {version} || exec glslc \"$@\"\n");
    let files = [
        ("src/main.rs", PRINTING_A),
        ("shaders/a.comp", &storing_value("#include \"value.glsl\"")),
        ("first/other.glsl", ""),
        ("second/value.glsl", "#define VALUE 7001u"),
        ("glslc", &compiler("1")),
    ];
    let project = Project::new("reruns", "include-dirs = [\"first\", \"second\", \".\"]", &files);
    fs::set_permissions(project.path("glslc"), fs::Permissions::from_mode(0o755)).unwrap();
    let cargo = |arguments| run(project.cargo_command(arguments).env("SHADERX_GLSLC", project.path("glslc")));
    let rebuild = || compiled(&project, cargo("build -vv")).map(|programs| programs.join(" "));
    assert_eq!(rebuild().unwrap(), "shaders/a");

    project.write("src/main.rs", format!("{PRINTING_A} // edited"));
    assert_eq!(rebuild(), None);
    project.write("second/value.glsl", "#define VALUE 7002u");
    assert_has(&cargo("run").success(), &["7002"]);
    project.write("first/value.glsl", "#define VALUE 7003u");
    assert_has(&cargo("run").success(), &["7003"]);
    project.write("glslc", compiler("2"));
    assert_eq!(rebuild().unwrap(), "shaders/a");
    project.write("shaders/new.comp", storing(1));
    assert_eq!(rebuild().unwrap(), "shaders/new");
    project.edit("Cargo.toml", "include-dirs", "shaders.\"shaders/new\".defines.X = 1\ninclude-dirs");
    assert_eq!(rebuild().unwrap(), "shaders/new");

    fs::rename(project.path("shaders/a.comp"), project.path("shaders/a2.comp")).unwrap();
    assert_has(&cargo("build").failure(), &["\"shaders/a\" was built", "shaders/a2"]);
}

/// A library called `name` whose `file.glsl` holds `text`, in a folder of that name.
pub fn add_library(project: &Project, name: &str, dependencies: &str, text: &str) {
    let manifest = manifest(name, "export = \"include\"")
        .replace("[dependencies]", &format!("links = \"{name}\"\n[dependencies]\n{dependencies}"));
    project.write(&format!("{name}/Cargo.toml"), manifest);
    project.write(&format!("{name}/build.rs"), project.read("build.rs"));
    project.write(&format!("{name}/src/lib.rs"), "");
    project.write(&format!("{name}/include/file.glsl"), text);
}

#[test]
fn libraries_reach_a_workspace_member_through_each_other_also_for_check() {
    let files = [("src/main.rs", PRINTING_A), ("shaders/a.comp", &storing_value("#include <near_library/file.glsl>"))];
    let project = Project::new("uses-libraries", "[workspace]", &files);
    project.edit("Cargo.toml", "[dependencies]", "[dependencies]\nnear-library.path = \"near-library\"");
    add_library(&project, "near-library", "far.path = \"../far\"", "#include <far/file.glsl>");
    add_library(&project, "far", "", "#define VALUE 7001u");
    // With a target, Cargo keeps the host's crates apart as it does when it cross-compiles.
    assert_has(&project.cargo("run --target host-tuple").success(), &["7001"]);
    project.write("far/include/file.glsl", "#define VALUE 7002u");
    assert_has(&project.cargo("run --target host-tuple").success(), &["7002"]);

    let checked = run(project.shaderx_command("check").current_dir(project.path("far")));
    assert_has(&checked.stderr, &["uses-libraries: 1 program"]);
    checked.success();
    project.write("far/include/file.glsl", "\nnope");
    assert_has(&project.shaderx("check").failure(), &["--> far/include/file.glsl:2"]);
    assert_has(&project.shaderx("check -p fra").failure(), &["the nearest is `far`"]);

    project.edit("far/Cargo.toml", "links = \"far\"", "");
    assert_has(&project.cargo("build --target host-tuple").failure(), &["`export` needs the key `links`"]);
}
