//! shaderx among other files and programs: it replaces nothing of theirs, leaves nothing behind, and shares the machine.

use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fs, thread};

use crate::project::{Project, run};
use crate::{WGSL, assert_has, storing, storing_value};

const NOT_OURS: &str = "which shaderx did not write";

/// Writes `tools/glslc`, which runs `before` and then the real one.
fn wrap_glslc(project: &Project, before: &str) {
    let real = env::split_paths(&env::var_os("PATH").unwrap()).map(|it| it.join("glslc")).find(|it| it.is_file());
    let script = format!(
        "#!/bin/sh\nhere=$(dirname \"$0\")\n[ \"$1\" = --version ] || {{ {before}; }}\nexec {:?} \"$@\"\n",
        real.unwrap()
    );
    project.write("tools/glslc", script);
    fs::set_permissions(project.path("tools/glslc"), fs::Permissions::from_mode(0o755)).unwrap();
}

fn wait_until(condition: impl Fn() -> bool) {
    for _ in 0..3000 {
        if condition() {
            return;
        }
        thread::sleep(Duration::from_millis(10));
    }
    panic!("it did not happen");
}

#[test]
fn only_an_output_that_shaderx_wrote_is_replaced() {
    let files =
        [("a.comp", &*storing(7001)), ("a.comp.metal", "// Mine."), ("b.comp", &storing(1)), ("b.comp.json", "{}")];
    let project = Project::new("app", "", &files);
    for _ in 0..2 {
        assert_has(&project.shaderx("compile a.comp b.comp").failure(), &[NOT_OURS, "a.comp.metal", "b.comp.json"]);
        assert_eq!([project.read("a.comp.metal"), project.read("b.comp.json")], ["// Mine.", "{}"]);
    }
    fs::remove_file(project.path("a.comp.metal")).unwrap();
    for (value, target) in [(7002, "msl"), (7003, "wgsl"), (7004, "wgsl,msl")] {
        project.write("a.comp", storing(value));
        project.shaderx(&format!("compile a.comp --target {target}")).success();
    }
    // Git may change the line endings of a committed output.
    project.edit("a.comp.metal", "\n", "\r\n");
    project.edit("a.comp.wgsl", "7004", "8000");
    project.write("a.comp", storing(7005));
    assert_has(&project.shaderx("compile a.comp").failure(), &[NOT_OURS, "a.comp.wgsl"]);
    assert_has(&(project.read("a.comp.metal") + &project.read("a.comp.wgsl")), &["7005", "8000"]);

    project.write("a.comp.json", r#"{ "version": 1, "wgsl_features": [], "msl_version": [2, 0], "entry_points": [] }"#);
    project.shaderx("compile a.comp").success();
    assert_has(&project.shaderx("compile a.comp --depfile b.comp").failure(), &[NOT_OURS, "b.comp"]);
    assert_eq!(project.read("b.comp"), storing(1));
}

#[test]
fn what_cannot_be_read_as_an_output_stays_too() {
    for name in ["a.comp.metal", "a.comp.json", "a.d"] {
        for (make, is_still_there) in [("mkfifo", "-p"), ("ln -s nowhere", "-L"), ("mkdir", "-d")] {
            let project = Project::new("app", "", &[("a.comp", &storing(1))]);
            let shell =
                |line: String| run(Command::new("sh").args(["-c", &line]).current_dir(project.root())).success();
            shell(format!("{make} {name}"));
            assert_has(&project.shaderx("compile a.comp --depfile a.d").failure(), &[NOT_OURS, name]);
            shell(format!("test {is_still_there} {name}"));
        }
    }

    let (large, json) = ("/".repeat(33 << 20), r#"{ "entry_points": ["mine"] }"#);
    for (name, contents) in [("a.comp.metal", &*large), ("a.comp.json", json)] {
        let project = Project::new("app", "", &[("a.comp", &storing(1)), (name, contents)]);
        assert_has(&project.shaderx("compile a.comp").failure(), &[NOT_OURS, name]);
        assert!(project.read(name) == contents);
    }
}

#[test]
fn a_users_index_in_the_prebuilt_folder_stays() {
    let files = [("shaders/a.comp", &*storing(7001)), ("assets/index.json", "[\"mine\"]")];
    let project = Project::new("has-index", "prebuilt = \"assets\"", &files);
    let errors = run(project.cargo_command("check").env("SHADERX_REFRESH", "has-index")).failure();
    assert_has(&errors, &["an index that shaderx did not write"]);
    assert_eq!(Vec::from_iter(project.files("assets")), [("index.json".to_owned(), b"[\"mine\"]".to_vec())]);
}

#[test]
fn make_follows_a_depfile_through_a_deleted_include_and_an_equals_sign() {
    let rules = "all: o$(strip =)1/a.comp.json\no$(strip =)1/a.comp.json:\n\t\"$(SHADERX)\" compile s=1/a.comp -o o=1 --depfile a.d\n-include a.d\n";
    let files =
        [("Makefile", rules), ("s=1/a.comp", &storing_value("#include \"b.h\"")), ("s=1/b.h", "#define VALUE 7001u")];
    let project = Project::new("app", "", &files);
    let make = || {
        run(Command::new("make").env("SHADERX", env!("CARGO_BIN_EXE_shaderx")).current_dir(project.root())).success()
    };
    make();
    assert!(!make().contains("compile"));
    thread::sleep(Duration::from_millis(20));
    project.write("s=1/b.h", "#define VALUE 7002u");
    make();
    assert_has(&project.read("o=1/a.comp.wgsl"), &["7002"]);
    fs::remove_file(project.path("s=1/b.h")).unwrap();
    project.write("s=1/a.comp", storing(7003));
    make();
    assert_has(&project.read("o=1/a.comp.wgsl"), &["7003"]);
}

#[test]
fn another_compiler_on_the_path_rebuilds_the_shaders_that_need_one() {
    let project = Project::new("follows-path", "", &[("shaders/a.comp", &storing(7001))]);
    wrap_glslc(&project, "touch \"$here/ran\"");
    let path = format!("{}:{}", project.path("tools").display(), env::var("PATH").unwrap());
    project.cargo("check").success();
    run(project.cargo_command("check").env("PATH", &path)).success();
    assert!(project.path("tools/ran").exists());

    let project = Project::new("app", "", &[("shaders/a.wgsl", WGSL)]);
    assert!(project.build_with(shaderx_build::Builder::new()).unwrap().variables.is_empty());
}

#[test]
fn one_job_means_one_compiler_at_a_time() {
    let project = Project::new("one-job", "", &[]);
    for number in 0..40 {
        project.write(&format!("shaders/a{number}.comp"), storing(number));
    }
    wrap_glslc(
        &project,
        "mkdir \"$here/busy\" || touch \"$here/overlap\"; sleep 0.3; rmdir \"$here/busy\"; touch \"$here/ran\"",
    );
    run(project.cargo_command("check -j1").env("SHADERX_GLSLC", project.path("tools/glslc"))).success();
    assert!(project.path("tools/ran").exists() && !project.path("tools/overlap").exists());
}

#[test]
#[cfg(target_os = "linux")]
fn the_time_limit_counts_work_and_not_waiting_for_a_processor() {
    let project = Project::new("app", "", &[("a.comp", &storing(7001))]);
    wrap_glslc(&project, "(sleep 2; kill -CONT $$) > /dev/null 2>&1 & kill -STOP $$");
    run(project.shaderx_command("compile a.comp --set time-limit=1").env("SHADERX_GLSLC", "tools/glslc")).success();
    for hang in ["exec sleep 60", "while :; do :; done"] {
        wrap_glslc(&project, hang);
        let errors =
            run(project.shaderx_command("compile a.comp --set time-limit=1").env("SHADERX_GLSLC", "tools/glslc"));
        assert_has(&errors.failure(), &["within the limit of 1 s"]);
    }
}

#[test]
fn an_interrupt_leaves_no_temporary_folder() {
    let project = Project::new("app", "", &[("a.comp", &storing(7001)), ("temporary/mine", "")]);
    wrap_glslc(&project, "touch \"$here/started\"; sleep 60");
    let mut command = project.shaderx_command("compile a.comp");
    command.env("SHADERX_GLSLC", "tools/glslc").env("TMPDIR", project.path("temporary"));
    let mut child = command.process_group(0).stderr(Stdio::null()).spawn().unwrap();
    wait_until(|| project.path("tools/started").exists());
    let count = || fs::read_dir(project.path("temporary")).unwrap().count();
    assert_eq!(count(), 2);
    run(Command::new("sh").args(["-c", &format!("kill -TERM -{}", child.id())])).success();
    child.wait().unwrap();
    wait_until(|| count() == 1);
}
