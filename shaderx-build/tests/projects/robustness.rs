//! Builds that are killed or run out of room, and input that is meant to exhaust the machine.

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Instant;
use std::{fs, thread};

use crate::project::{Project, run};
use crate::{WGSL, assert_has, storing_value};

fn build_script(project: &Project) -> PathBuf {
    let messages = project.cargo("build --message-format json").success();
    let messages = messages.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
    let mut scripts =
        messages.filter(|message| message["target"]["src_path"] == project.path("build.rs").to_str().unwrap());
    scripts.next().unwrap()["filenames"][0].as_str().unwrap().into()
}

#[test]
fn a_build_that_is_killed_or_fills_the_disk_leaves_nothing_wrong() {
    let project = Project::new("interrupted", "", &[]);
    let write_version = |value: u32| {
        for index in 0..12 {
            project.write(
                &format!("shaders/s{index}.wgsl"),
                WGSL.replace("7001", &value.to_string()).replace("word", &format!("w{value}")),
            );
        }
    };
    write_version(7001);
    let script = build_script(&project);
    let command = |limits: &str| {
        let mut command = project.limited(limits, &script, "");
        command.env("CARGO_MANIFEST_DIR", project.root()).env("OUT_DIR", project.path("out"));
        command
    };
    let start = Instant::now();
    run(&mut command(":")).success();
    let (duration, clean) = (start.elapsed(), project.generated());

    // The interrupted build is of other sources, and the next one finds the first ones again.
    let check_after = |interrupt: &dyn Fn()| {
        write_version(7002);
        interrupt();
        write_version(7001);
        run(&mut command(":")).success();
        assert!(project.generated() == clean);
    };
    for step in 0..16 {
        check_after(&|| {
            let mut child = command(":").stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
            thread::sleep(duration * step / 16);
            child.kill().and_then(|()| child.wait()).unwrap();
        });
    }
    // With the signal ignored, a write past the limit fails as it does on a full disk.
    for blocks in [0, 1, 4] {
        check_after(&|| {
            assert_has(&run(&mut command(&format!("trap '' XFSZ; ulimit -f {blocks}"))).failure(), &["cannot write"])
        });
    }
}

#[cfg(target_os = "linux")]
#[test]
fn past_a_limit_the_refusal_needs_little_memory_and_time() {
    let doubling: String = (0..60).map(|n| format!("#define M{n} M{0} M{0}\n", n + 1)).collect();
    let nested: String = (0..500).map(|n| format!("struct S{} {{ S{n} a; }};\n", n + 1)).collect();
    let wide: String = (0..40).map(|n| format!("struct S{} {{ S{n} a; S{n} b; }};\n", n + 1)).collect();
    let block = |types: &str, member: &str| {
        format!(
            "#version 450\nstruct S0 {{ uint a; }};\n{types}layout(binding = 0) buffer B {{ uint word; {member}; }};\nvoid main() {{ word = 1; }}"
        )
    };
    let cases = [
        ("cycle.comp", storing_value("#include \"cycle.glsl\""), "including itself"),
        ("macros.comp", storing_value(&format!("{doubling}#define M60\n#define VALUE M0 1u")), "limit of 1 s"),
        ("nested.comp", block(&nested, "S500 deep"), "nested more than 64 deep"),
        ("wide.comp", block(&wide, "S40 broad"), "limit"),
        ("long.comp", block("", "vec4 many[2000000000]"), "an array of more than"),
        ("huge.comp", String::new(), "limit of 32 MiB"),
    ];
    let project = Project::new("app", "", &[("cycle.glsl", "#include \"cycle.glsl\"")]);
    cases.iter().for_each(|(name, text, _)| project.write(name, text));
    fs::File::create(project.path("huge.comp")).unwrap().set_len(1 << 36).unwrap();
    for (name, _, message) in cases {
        let shaderx = Path::new(env!("CARGO_BIN_EXE_shaderx"));
        let limit = if ["macros.comp", "wide.comp"].contains(&name) { 1 } else { 20 };
        let arguments = format!("compile --set time-limit={limit} {name}");
        assert_has(
            &run(&mut project.limited("ulimit -v 1000000; ulimit -t 10", shaderx, &arguments)).failure(),
            &[name, message],
        );
    }
}
