//! The setting `metallib`, against a stand-in for `xcrun`.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use crate::project::{Project, Ran, run};
use crate::{FRAGMENT, VERTEX, assert_has, storing, storing_value};

/// Logs its arguments, and makes a "library" of the code. The C preprocessor refuses the number 7013 for it.
const XCRUN: &str = r#"#!/bin/sh
[ "$4" = --version ] && { echo "Apple metal version ${METAL_VERSION:-1}"; exit "${METAL_STATUS:-0}"; }
echo "$*" >> "$(dirname "$0")/log"
sed '/#include/d; /__has_builtin/s/.*/#if 1/; s/.*7013.*/#error unlucky/' shader.metal | cc -E -x c++ - > /dev/null || exit 1
{ printf MTLB; cat shader.metal; } > shader.metallib
"#;

fn with_xcrun(name: &'static str, settings: &str, files: &[(&str, &str)]) -> Project {
    let project = Project::new(name, settings, files);
    project.write("tools/xcrun", XCRUN);
    fs::set_permissions(project.path("tools/xcrun"), fs::Permissions::from_mode(0o755)).unwrap();
    project
}

/// Runs a command, and returns the compilations that it asked for.
fn logged(project: &Project, mut command: Command, variables: &[(&str, &str)]) -> (Ran, Vec<String>) {
    project.write("tools/log", "");
    let ran = run(command.env("SHADERX_XCRUN", project.path("tools/xcrun")).envs(variables.iter().copied()));
    (ran, project.read("tools/log").lines().map(str::to_owned).collect())
}

#[test]
fn each_platform_gets_its_sdk_and_the_options_that_the_code_needs() {
    let invariant = VERTEX.replace("void main", "invariant gl_Position;\nvoid main");
    let testing = FRAGMENT.replace("uv.x)", "isnan(uv.x))");
    let project = with_xcrun("flags", "", &[("a.frag", FRAGMENT), ("b.vert", &invariant), ("c.frag", &testing)]);
    let cases = [
        ("a.frag --metallib", "macosx metal -std=macos-metal2.0 -target air64-apple-macos10.13"),
        ("a.frag --set metallib=true", "macosx metal -std=macos-metal2.0 -target air64-apple-macos10.13"),
        ("a.frag --metallib=aarch64-apple-ios", "iphoneos metal -std=ios-metal2.0 -target air64-apple-ios13.2"),
        (
            "a.frag --metallib=x86_64-apple-ios",
            "iphonesimulator metal -std=ios-metal2.2 -target air64-apple-ios13.2-simulator",
        ),
        ("a.frag --metallib=aarch64-apple-ios-macabi", "macosx metal -std=metal3.0 -target air64-apple-ios16.0-macabi"),
        ("a.frag --metallib=aarch64-apple-tvos", "appletvos metal -std=ios-metal2.0 -target air64-apple-tvos11.0"),
        ("a.frag --metallib=aarch64-apple-visionos", "xros metal -std=metal3.1 -target air64-apple-xros1.0"),
        ("b.vert --metallib", " -fpreserve-invariance"),
        ("c.frag --metallib", " -fno-fast-math"),
    ];
    for (arguments, expected) in cases {
        let command = project.shaderx_command(&format!("compile -o made {arguments}"));
        let (ran, log) = logged(&project, command, &[("IPHONEOS_DEPLOYMENT_TARGET", "13.2")]);
        ran.success();
        assert!(log.len() == 1 && log[0].ends_with(&format!("{expected} shader.metal -o shader.metallib")), "{log:?}");
    }
    assert_eq!(project.read("made/a.frag.metallib"), format!("MTLB{}", project.read("made/a.frag.metal")));
    assert_eq!(project.shaderx("compile a.frag --metallib=aarch64-apple-watchos").code, Some(2));
}

#[test]
fn errors_are_at_the_users_line_or_say_how_to_get_the_compiler() {
    let kernel =
        "#version 450\nlayout(binding = 0) buffer B { uint word; };\n#include \"a: b.h\"\nvoid main() { f(); }";
    let project = with_xcrun("refuses", "", &[("a.comp", kernel), ("a: b.h", "void f() {\n\n    word = 7013u;\n}")]);
    let compile = || project.shaderx_command("compile a.comp -o made --metallib");
    let errors = logged(&project, compile(), &[]).0.failure();
    assert_has(&errors, &["Apple's compiler refuses the Metal code: #error unlucky", "a: b.h:3", "word = 7013u;"]);
    assert!(!project.read("made/a.comp.metal").contains("#line") && !project.path("made/a.comp.metallib").exists());

    let without_toolchain = logged(&project, compile(), &[("METAL_STATUS", "72")]).0.failure();
    assert_has(&without_toolchain, &["does not run for the SDK `macosx`", "-downloadComponent MetalToolchain"]);
    let without_xcrun = run(compile().env("SHADERX_XCRUN", "no-such-program")).failure();
    assert_has(&without_xcrun, &["cannot find `no-such-program`", "needs a Mac with Xcode"]);
}

/// No standard library for an Apple target is needed, since the build script is told the target by a variable.
const APPLE_BUILD_SCRIPT: &str = r#"fn main() {
    unsafe { std::env::set_var("TARGET", std::env::var("PRETEND").unwrap()) };
    println!("cargo::rerun-if-env-changed=PRETEND");
    shaderx_build::build();
}"#;

const APP: &str = r#"mod all { shaderx::include_shader!("shaders"); }
fn main() {
    let is_of_its_text = |stage: shaderx::host::Stage| stage.metallib.map(|it| it == format!("MTLB{}", stage.msl).as_bytes());
    let variants = all::a::Variant::ALL.iter().map(|variant| is_of_its_text(variant.compute()));
    let sized = all::sized::COMPUTE.specialized(&all::sized::Overrides::DEFAULT.constants());
    println!("{:?}", variants.chain([all::b::COMPUTE, all::sized::COMPUTE, sized].map(is_of_its_text)).collect::<Vec<_>>());
}"#;

#[test]
fn each_stage_embeds_its_library_and_only_changed_code_is_compiled_again() {
    let settings =
        "metallib = true\nshaders.\"shaders/a\".variants.VALUE = [7001, 7002]\nshaders.\"shaders/b\".metallib = false";
    let sized = "layout(constant_id = 0) const uint LEN = 4;\nshared uint list[LEN];\n#define VALUE list[LEN - 1]";
    let files = [
        ("shaders/a.comp", &*storing_value("")),
        ("shaders/b.comp", &storing(7003)),
        ("shaders/sized.comp", &storing_value(sized)),
        ("build.rs", APPLE_BUILD_SCRIPT),
        ("src/main.rs", APP),
    ];
    let project = with_xcrun("embeds", settings, &files);
    let run_for = |target| {
        let (ran, log) = logged(&project, project.cargo_command("run"), &[("PRETEND", target)]);
        (ran.success(), log.len())
    };
    let embedded = "[Some(true), Some(true), None, Some(true), None]\n".to_owned();
    assert_eq!(run_for("aarch64-apple-ios"), (embedded.clone(), 3));
    project.edit("Cargo.toml", "7002", "7004");
    assert_eq!(run_for("aarch64-apple-ios"), (embedded, 1));
    assert_eq!(run_for("x86_64-unknown-linux-gnu"), ("[None, None, None, None, None]\n".to_owned(), 0));
}
