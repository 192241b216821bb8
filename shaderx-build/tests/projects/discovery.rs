use std::os::unix::fs::symlink;

use crate::project::Project;
use crate::{FRAGMENT, VERTEX, WGSL, assert_has, storing};

#[test]
fn stray_files_are_passed_over() {
    let project = Project::new("app", "", &[("shaders/lit.vert", VERTEX), ("shaders/lit.FRAG", FRAGMENT)]);
    let backups = ["lit.vert~", "lit.vert.bak", "lit.vert.orig", ".lit.vert.swp", "#lit.vert#", "._lit.vert"];
    let others = ["README.md", "common.glsl", "common.hlsli", ".git/x.frag", "lit.vert.spv", "lit.vert.wgsl"];
    for name in backups.into_iter().chain(others) {
        project.write(&format!("shaders/{name}"), "not a shader");
    }
    project.write("shaders/helpers.hlsl", "float twice(float x) { return 2 * x; }");
    symlink("someone@host.1234", project.path("shaders/.#lit.vert")).unwrap();
    symlink("..", project.path("shaders/.git/up")).unwrap();
    symlink(".", project.path("shaders/again")).unwrap();
    assert_eq!(project.build(), ["shaders/lit"]);
}

#[test]
fn every_bad_shader_is_reported_at_once_with_a_snippet() {
    let project = Project::new(
        "app",
        "",
        &[
            ("shaders/a.frag", &FRAGMENT.replace("uv.x", "nope")),
            ("shaders/b.wgsl", &WGSL.replace("7001u", "nope")),
            ("shaders/c.comp", ""),
            ("shaders/d.vert", VERTEX),
            (
                "shaders/d.geom",
                "#version 450\nlayout(points) in;\nlayout(points, max_vertices = 1) out;\nvoid main() {}",
            ),
            ("shaders/e.vert", &VERTEX.replace("location = 0) out", "location = 3) out")),
            ("shaders/e.frag", FRAGMENT),
            ("shaders/good.comp", &storing(1)),
        ],
    );
    let errors = project.build_errors();
    assert_has(&errors, &["--> shaders/a.frag:5:", "5 | void main() { color = ", "--> shaders/b.wgsl:2:"]);
    assert_has(&errors, &["the file is empty\n = in shaders/c.comp", "the geometry stage", "shaders/e.frag"]);

    project.set("exclude = [\"shaders/a\", \"*.wgsl\", \"shaders/c.comp\", \"shaders/d\", \"shaders/e\"]");
    assert!(project.build().is_empty(), "the good shader is kept from the failed build");
}

#[test]
fn text_in_a_snippet_cannot_steer_the_terminal() {
    let shader = format!("#version 450\nnope /* \x1b[2J */ {}\n", "x ".repeat(5000));
    let errors = Project::new("app", "", &[("shaders/a.comp", &shader)]).build_errors();
    assert!(errors.contains("a.comp:2") && !errors.contains('\x1b') && errors.len() < 1000, "{errors}");
}

#[test]
fn wgsl_as_people_save_it_gives_the_same_output() {
    let clean = Project::new("app", "", &[("shaders/a.wgsl", WGSL)]);
    let saved =
        Project::new("app", "", &[("shaders/a.wgsl", &format!("\u{feff}{}", WGSL.trim_end().replace('\n', "\r\n")))]);
    assert_eq!((clean.build(), saved.build()), (vec!["shaders/a".to_owned()], vec!["shaders/a".to_owned()]));
    assert!(clean.generated() == saved.generated());
}

#[test]
fn a_package_without_the_folder_is_told_what_to_do() {
    assert_has(&Project::new("app", "", &[]).build_errors(), &["`shaders` is not a folder", "`folders`"]);
}

#[test]
fn no_kind_of_space_hides_an_entry_point() {
    for name in ["shaders/a.wgsl", "shaders/a.wesl"] {
        for stage in ["@compute\u{200e}", "@\u{85}compute ", "// A comment.\u{2028}@compute "] {
            let project = Project::new("app", "", &[(name, &WGSL.replace("@compute ", stage))]);
            assert_eq!(project.build(), ["shaders/a"], "{stage:?}");
            assert_has(&project.code("a", ".metal")[0], &["7001"]);
        }
        for stage in ["@compute\u{a0}", "@\u{a0}compute ", "@ \u{3000} compute "] {
            let project =
                Project::new("app", "", &[(name, &WGSL.replace("@compute ", stage)), ("shaders/b.wgsl", WGSL)]);
            assert_has(&project.shaderx("compile shaders -o made").failure(), &[name, "allowed only in comments"]);
        }
    }
}

#[test]
fn a_shader_with_a_slip_is_not_taken_for_a_library() {
    let kernel = "RWStructuredBuffer<uint> o;\n[numthreads(1, 1, 1)] void main() { o[0] = 1; }";
    let slips = [
        // WGSL's comments nest.
        ("a.wgsl", format!("\n/* See shaders/*.wgsl. */\n{WGSL}")),
        ("a.wesl", format!("\n/* Never closed.\n{WGSL}")),
        ("a.hlsl", format!("\n/* Never closed.\n{kernel}")),
        ("a.slang", format!("\n/* Never closed.\n{kernel}")),
        ("a.wgsl", "\n@Compute @workgroup_size(1) fn main() {}".to_owned()),
        ("a.wgsl", "\n@fragmnet fn main() {}".to_owned()),
        ("a.wgsl", "\n@stage(fragment) fn main() {}".to_owned()),
        ("a.wgsl", "\n[[stage(fragment)]] fn main() {}".to_owned()),
    ];
    let library = "/* @vertex */ @must_use fn stage(workgroup_size: u32) -> u32 { return workgroup_size; }";
    for (name, text) in slips {
        let project = Project::new("app", "", &[(name, &text), ("b.wgsl", WGSL), ("library.wgsl", library)]);
        let errors = project.shaderx("compile . -o made --message-format short").failure();
        assert!(errors.starts_with(&format!("{name}:2")) && !errors.contains("library"), "{text}: {errors}");
    }
}
