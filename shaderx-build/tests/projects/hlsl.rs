//! HLSL and Slang in a package: what is rebuilt, what is stored, and how the compiler is run.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use shaderx::compiler::driver::{Compiler, Language, Warm};

use crate::assert_has;
use crate::project::{Project, repository, run};

const NO_COMPILER: (&str, &str) = ("SHADERX_SLANGC", "no-such-program");

/// A compute shader that stores `VALUE`, after a header.
fn storing(header: &str) -> String {
    format!("{header}\nRWStructuredBuffer<uint> words;\n[numthreads(1, 1, 1)] void main() {{ words[0] = VALUE; }}\n")
}

fn module(value: u32) -> String {
    format!("public static const uint VALUE = {value};\n")
}

fn slangc() -> std::path::PathBuf {
    Compiler::of(Language::Slang).and_then(|compiler| compiler.path).expect("slangc; run scripts/setup")
}

impl Project {
    #[track_caller]
    fn assert_rebuilds_with(&self, value: &str) {
        assert_eq!(self.build(), ["shaders/a"]);
        assert_has(&self.code("a", ".wgsl")[0], &[value]);
        assert!(self.build().is_empty());
    }

    fn script(&self, name: &str, text: &str) -> std::path::PathBuf {
        self.write(name, format!("#!/bin/sh\n{text}\n"));
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(0o755)).unwrap();
        self.path(name)
    }
}

#[test]
fn a_nearer_import_or_include_is_noticed() {
    let _warm = Warm::up_to(1);
    let cases = [
        ("shaders/a.slang", "import my_value;", ["far/my-value.slang", "far/my_value.slang", "shaders/my_value.slang"]),
        ("shaders/a.hlsl", "#include \"value.h\"", ["far/value.h", "near/value.h", "shaders/value.h"]),
    ];
    for (shader, header, files) in cases {
        let project = Project::new("nearer", "include-dirs = [\"near\", \"far\"]", &[(shader, &storing(header))]);
        project.write("near/other.txt", "");
        for (file, value) in files.into_iter().zip(7001..) {
            project.write(file, module(value));
            project.assert_rebuilds_with(&value.to_string());
        }
    }
}

#[test]
fn a_change_to_an_include_in_utf_16_is_noticed() {
    let project = Project::new("wide", "", &[("shaders/a.slang", &storing("#include \"value.h\""))]);
    for value in [7001, 7002] {
        let text = format!("\u{feff}#define VALUE {value}\r\n");
        project.write("shaders/value.h", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>());
        project.assert_rebuilds_with(&value.to_string());
    }
}

#[test]
fn a_change_to_a_binary_module_or_to_what_that_imports_is_noticed() {
    let _warm = Warm::up_to(1);
    let files = [
        ("shaders/a.slang", &*storing("import outer;\n#define VALUE value()")),
        ("shaders/inner.slang", &module(7001)),
    ];
    let project = Project::new("binary", "", &files);
    let precompile = |added: u32| {
        project.write("outer.slang", format!("import inner;\npublic uint value() {{ return VALUE + {added}; }}"));
        let arguments = ["outer.slang", "-I", "shaders", "-o", "shaders/outer.slang-module"];
        run(Command::new(slangc()).args(arguments).current_dir(project.root())).success();
    };
    precompile(0);
    project.assert_rebuilds_with("7001");
    precompile(100);
    project.assert_rebuilds_with("7101");
    project.write("shaders/inner.slang", module(7002));
    project.assert_rebuilds_with("7102");
}

#[test]
fn an_import_that_is_saved_during_the_compile_is_compiled_next_time() {
    let files = [
        ("shaders/a.slang", &*storing("import value;")),
        ("shaders/value.slang", &module(7001)),
        ("saved", &module(7002)),
    ];
    let project = Project::new("racing", "", &files);
    // No library lies beside this, so it is run as it is.
    let (saved, import) = (project.path("saved"), project.path("shaders/value.slang"));
    let wrapper = project
        .script("slangc", &format!("{:?} \"$@\" && [ \"$1\" != -v ] && cp {saved:?} {import:?}; exit 0", slangc()));
    let wgsl = || {
        run(project.shaderx_command("check").env("SHADERX_SLANGC", &wrapper)).success();
        let folder =
            std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("projects/shaderx-check/racing/shaderx/rust");
        let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
        paths
            .filter(|path| path.extension() == Some("wgsl".as_ref()))
            .map(|path| fs::read_to_string(path).unwrap())
            .collect::<String>()
    };
    assert_has(&wgsl(), &["7001"]);
    assert_has(&wgsl(), &["7002"]);
}

#[test]
fn a_file_that_may_hold_a_shader_is_never_passed_over() {
    let _warm = Warm::up_to(1);
    let project = Project::new("unclear", "variants.ON = [false, true]", &[("shaders/body.hlsli", &storing(""))]);
    project.write("shaders/a.hlsl", "#define VALUE 7001\n#include \"body.hlsli\"");
    project.write(
        "shaders/header.hlsl",
        "#ifndef VALUE\n#error include me from a shader\n#endif\nfloat one() { return 1; }",
    );
    project.assert_rebuilds_with("7001");

    let cases = [
        (
            "float twice(float x) {\n    return x * 2;\n\n[numthreads(1, 1, 1)] void main() {}",
            "this `{` is never closed",
        ),
        ("#include \"bdoy.hlsli\"", "cannot find the include `bdoy.hlsli`"),
        ("#ifdef ON\n#define VALUE 1\n#include \"body.hlsli\"\n#endif", "cannot tell which functions are entry points"),
    ];
    for (text, message) in cases {
        project.write("shaders/a.hlsl", text);
        assert_has(&project.build_errors(), &[message, "a.hlsl"]);
    }
}

#[test]
fn a_session_and_the_program_give_the_same_code() {
    let project = Project::new("routes", "", &[]);
    let stored = repository().join("shaderx-build/tests/stored/format-1-hlsl-slang");
    run(Command::new("cp").arg("-r").arg(stored).arg(project.path("shaders"))).success();
    fs::remove_dir_all(project.path("shaders/built")).unwrap();
    // A copy that cannot be run shows that the library beside it does the work.
    let real = slangc().canonicalize().unwrap();
    project.write("bin/slangc", fs::read(&real).unwrap());
    for folder in [real.with_file_name(""), real.with_file_name("../lib")] {
        for library in fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path()) {
            let _ = std::os::unix::fs::symlink(&library, project.path("bin").join(library.file_name().unwrap()));
        }
    }
    let wrapper = project.script("wrapper", &format!("exec {real:?} \"$@\""));
    for (out, program) in [("warm", project.path("bin/slangc")), ("cold", wrapper)] {
        run(project.shaderx_command(&format!("compile shaders -o {out}")).env("SHADERX_SLANGC", program)).success();
    }
    assert_eq!(project.files("warm").len(), 6);
    assert_eq!(project.files("warm"), project.files("cold"));
}

/// These folders are never written again. The first is from glslang's HLSL reader, and has no facts.
#[test]
fn stored_hlsl_and_slang_open_without_a_compiler_and_link_as_they_did() {
    for (folder, block) in [("format-1-hlsl-slang", "RWStructuredBuffer"), ("format-2", "params_values")] {
        let project = Project::new("stored-hlsl", "prebuilt = \"shaders/built\"", &[]);
        let stored = repository().join("shaderx-build/tests/stored").join(folder);
        run(Command::new("cp").arg("-r").arg(stored).arg(project.path("shaders"))).success();
        run(project.shaderx_command("check").envs([NO_COMPILER])).success();
        assert_eq!(project.build(), ["shaders/blur", "shaders/lit"]);
        let resources = ["@binding(0) var<uniform> scene: Scene", "@binding(1) var albedo", "@binding(2) var smooth"];
        assert_has(&project.code("lit", ".wgsl")[0], &resources);
        assert_has(&project.code("lit", ".wgsl")[0], &["@location(1) uv: vec2f,", "fn PSMain(@location(1) uv"]);
        assert_has(&project.code("blur", ".wgsl")[0], &["7001", &format!("struct {block} {{")]);
        assert_has(&project.code("blur", ".rs").concat(), &["pub struct Set0"]);
    }
}

const APP: &str = r##"
mod a { shaderx::include_shader!("shaders/a"); }

fn main() {
    let _: (a::Camera, a::Light, a::lights) = Default::default();
    let a::Vertex { v_position: [_, _, _], v_normal: [_, _, _], v_uv: [_, _] } = Default::default();
    let (global, on) = (a::Global::default(), a::Camera::default().on + 1u32);
    println!("{} {:?} {} {on} {}", global.gain, global.tint, global.plain, size_of::<a::Vertex>());

    let mut watcher = shaderx::reload::Watcher::new(a::PROGRAM).unwrap();
    for value in ["7002", "nope", "7003"] {
        std::fs::write("saving", format!("#define VALUE {value}")).unwrap();
        std::fs::rename("saving", "shaders/value.hlsli").unwrap();
        println!("{:?}", watcher.wait(std::time::Duration::from_secs(60)).unwrap().map(|program| program.modules[0].wgsl));
    }
}"##;

const TYPED: &str = "#include \"value.hlsli\"
struct Camera { float4x4 view; bool on; };
struct Light { float4 color; };
struct Attributes { float3 position : POSITION; float3 normal : NORMAL; float2 uv : TEXCOORD; };
ConstantBuffer<Camera> camera;
StructuredBuffer<Light> lights;
float gain = 2.5;
float plain;
float3 tint = float3(1, 2, 3) / 2;
float4 main(Attributes v) : SV_Position { return float4(v.position, v.uv.x * VALUE); }";

#[test]
fn an_app_gets_the_users_names_and_initial_values_and_reloads() {
    let files = [("src/main.rs", APP), ("shaders/a.vert.hlsl", TYPED), ("shaders/value.hlsli", "#define VALUE 7001")];
    let project = Project::new("hlsl-app", "", &files);
    let output = project.cargo("run --features shaderx/hot-reload").success();
    let lines: Vec<&str> = output.lines().collect();
    assert_eq!(lines[0], "2.5 [0.5, 1.0, 1.5] 0 1 32");
    for (line, part) in lines[1..].iter().zip(["7002", "undefined identifier 'nope'", "7003"]) {
        assert_has(line, &[part]);
    }
    assert_eq!(lines.len(), 4);
}
