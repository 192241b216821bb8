//! Warnings, columns, chains of includes, and the forms that editors read.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use shaderx_build::Builder;

use crate::project::{Project, run};
use crate::{WGSL, assert_has, storing, storing_value};

const KERNEL: &str = "RWStructuredBuffer<float> words;\n[shader(\"compute\")] [numthreads(1, 1, 1)]\n";

#[test]
fn each_warning_of_a_compiler_reaches_cargo_once_in_every_build() {
    let hlsl = format!("#include \"sum.h\"\n{KERNEL}void main() {{ words[0] = total() + LEVEL; }}");
    let files = [
        ("shaders/sum.h", "float total() {\n    float   sum;\n\treturn  2 *   sum;\n}\n#warning soon gone\n"),
        ("shaders/a.hlsl", &hlsl),
        ("shaders/b.slang", &hlsl),
        ("shaders/c.comp", &storing_value("#extension GL_NO_such : enable\n#define VALUE LEVEL")),
    ];
    let project = Project::new("warns", "variants.LEVEL = [1, 2]", &files);
    for _ in 0..2 {
        let built = project.cargo("build");
        for warning in ["shaders/sum.h:3:", "uninitialized variable 'sum'", "sum.h:5: #warning soon gone", "GL_NO_such"]
        {
            assert_eq!(built.stderr.matches(warning).count(), 1, "{warning}:\n{}", built.stderr);
        }
        assert_has(&built.stderr, &["warning: warns@0.1.0: shaders/c.comp:2", "shaders/a.hlsl:1: included from here"]);
        project.edit("shaders/c.comp", "void", " void");
    }
    let ran = project.shaderx("compile shaders/b.slang -DLEVEL=1 -o made");
    assert_has(&ran.stderr, &["warning: use of uninitialized variable 'sum'", "--> shaders/sum.h:3:"]);
    ran.success();
}

#[test]
fn a_build_script_colours_its_errors_when_cargo_does() {
    let project = Project::new("coloured", "", &[("shaders/a.wgsl", &WGSL.replace("7001u", "missing"))]);
    let errors = run(project.cargo_command("build").env("CARGO_TERM_COLOR", "always")).failure();
    let headline = errors.lines().find(|line| line.contains("missing")).unwrap();
    assert!(headline.contains('\x1b'), "{errors}");
}

#[test]
fn what_shaderx_adds_to_a_shader_brings_no_warning() {
    let hlsl = "cbuffer C : register(b0) { float4 unused; }\nTexture2D t : register(t0);\nstatic const int N = 2;\n\
        AppendStructuredBuffer<uint> list : register(u1);\nByteAddressBuffer raw : register(t2);\n\
        float4 main(float2 uv : TEXCOORD0) : SV_Target { list.Append(N); return t.Load(int3(0, 0, 0)) * uv.x; }";
    let project = Project::new("quiet", "", &[("shaders/a.frag.hlsl", hlsl), ("shaders/b.comp", &storing(7001))]);
    assert_eq!(project.build_with(Builder::new()).unwrap().warnings, []);
}

#[test]
fn an_error_has_its_column_and_the_way_to_its_file_in_every_language() {
    let cases = [
        ("a.comp", storing_value("#include \"outer.h\""), "uint f() {\n\treturn  1u +  nope;\n}"),
        ("a.hlsl", format!("\n#include \"outer.h\"\n{KERNEL}void main() {{}}"), "uint f() {\n\treturn  1u +  nope;\n}"),
        ("a.wgsl", format!("\n#include \"outer.h\"\n{WGSL}"), "fn f() -> u32 {\n\treturn  1u +  nope;\n}"),
    ];
    for (name, shader, inner) in cases {
        let outer = "\n\n#include \"inner.h\"\n";
        let project = Project::new("app", "", &[(name, &shader), ("outer.h", outer), ("inner.h", inner)]);
        let json = project.shaderx(&format!("compile {name} --message-format json")).stdout;
        let error: Value = serde_json::from_str(json.lines().next().unwrap()).unwrap();
        let place = |it: &Value| json!([it["file"], it["line"], it["column"]]);
        assert_eq!((place(&error), &error["severity"]), (json!(["inner.h", 2, 16]), &json!("error")), "{name}");
        let chain: Vec<Value> = error["related"].as_array().unwrap().iter().map(place).collect();
        assert_eq!(chain, [json!(["outer.h", 3, null]), json!([name, 2, null])]);

        let short = project.shaderx(&format!("compile {name} --message-format short")).failure();
        assert!(
            short.starts_with("inner.h:2:16: error: ") && short.lines().all(|it| it.contains(": error: ")),
            "{short}"
        );
        let human = project.shaderx(&format!("compile {name}")).failure();
        assert_has(
            &human,
            &["2 | return  1u +  nope;\n  |               ^^^^\n", "--> outer.h:3", "included from here"],
        );
    }
}

#[test]
fn the_way_to_a_file_leaves_out_includes_that_are_switched_off() {
    let shader = storing_value(
        "#if !defined VULKAN || __VERSION__ < 400\n#include \"old.h\"\n#elif LEVEL == 1\n#include \"inner.h\"\n\
         #else\n#include \"new.h\"\n#endif",
    );
    let headers = [("old.h", "#include \"inner.h\""), ("new.h", "\n#include \"inner.h\"")];
    let project = Project::new("app", "", &[("a.comp", &shader), headers[0], headers[1], ("inner.h", "int x = nope;")]);
    for (level, expected) in [(1, json!([["a.comp", 5]])), (2, json!([["new.h", 2], ["a.comp", 7]]))] {
        let json = project.shaderx(&format!("compile a.comp -DLEVEL={level} --message-format json")).stdout;
        let error: Value = serde_json::from_str(json.lines().next().unwrap()).unwrap();
        let chain = error["related"].as_array().unwrap().iter().map(|it| json!([it["file"], it["line"]]));
        assert_eq!(Value::from_iter(chain), expected);
    }
}

/// The judge is the output of glslang's own preprocessor, which names the files as it enters them.
#[test]
fn the_way_to_a_file_follows_the_macros_that_the_compiler_defines() {
    let conditions = [
        "defined GL_EXT_nonuniform_qualifier",
        "defined GL_EXT_there_is_no_such_thing",
        "defined GL_KHR_shader_subgroup_basic",
        "defined GL_ES",
        "defined GL_core_profile",
        "defined GL_SPIRV",
        "__VERSION__ == 450 && HAS_ADDRESSES == 1",
    ];
    let mut seen = Vec::new();
    for (name, version) in [("a.comp", "450"), ("a.comp", "310 es"), ("a.geom", "450")] {
        for condition in conditions {
            let shader = format!(
                "#version {version}\n#define HAS_ADDRESSES GL_EXT_buffer_reference\n\
                 #if {condition}\n#include \"yes.h\"\n#else\n#include \"no.h\"\n#endif\nvoid main() {{}}"
            );
            let include = "#include \"inner.h\"\n";
            let files = [(name, &*shader), ("yes.h", include), ("no.h", include), ("inner.h", "int x = nope;\n")];
            let project = Project::new("app", "", &files);
            let mut glslc = Command::new("glslc");
            let judged =
                glslc.args(["-E", "--target-env=vulkan1.2", name]).current_dir(project.root()).output().unwrap();
            assert!(judged.status.success(), "{name}, {version}: {condition}");
            let expected = if String::from_utf8(judged.stdout).unwrap().contains("yes.h") { "yes.h" } else { "no.h" };
            let json = project.shaderx(&format!("compile {name} --message-format json")).stdout;
            let error: Value = serde_json::from_str(json.lines().next().unwrap()).unwrap();
            assert_eq!(error["related"][0]["file"], expected, "{name}, {version}: {condition}");
            seen.push(expected);
        }
    }
    assert!(seen.contains(&"yes.h") && seen.contains(&"no.h"));
}

#[test]
fn a_pasted_space_is_named_wherever_it_would_count() {
    let files = [
        ("a.comp", storing(1).replace("#version 450\n", "#version 450\nPASTED\n"), 1),
        ("a.hlsl", format!("PASTED\n{KERNEL}void main() {{}}"), 0),
        ("a.slang", format!("PASTED\n{KERNEL}void main() {{}}"), 0),
        ("a.wgsl", format!("PASTED\n{WGSL}"), 0),
    ];
    let refused = [
        ("#define A\n#ifdef A\u{a0}\n#endif", 2),
        ("#if 0\n\u{a0} \u{a0}#else\n#endif", 2),
        ("#if 0\n#else\u{a0}\n#endif", 2),
        ("\u{a0}struct A;", 1),
    ];
    for (name, shader, lines_before) in files {
        for (pasted, line) in refused {
            let project = Project::new("app", "", &[(name, &shader.replace("PASTED", pasted))]);
            let errors = project.shaderx(&format!("compile {name} --message-format short")).failure();
            let place = format!("{name}:{}", lines_before + line);
            assert!(errors.starts_with(&place) && errors.contains("U+00A0"), "{pasted:?}: {errors}");
        }
        let harmless = "#if 0 // A\u{a0}comment.\nSome\u{a0}notes\n#error not\u{a0}reached\n#endif";
        let project = Project::new("app", "", &[(name, &shader.replace("PASTED", harmless))]);
        project.shaderx(&format!("compile {name} -o made")).success();
    }
}

#[test]
fn watching_checks_again_after_each_kind_of_change() {
    let files =
        [("shaders/a.comp", &*storing_value("#include \"../far/value.h\"")), ("far/value.h", "#define VALUE nope")];
    let project = Project::new("watched", "", &files);
    let mut command = project.shaderx_command("check --watch --message-format json");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    // A change in the middle of a check may bring one more.
    let mut wait_for = |text: &str| assert!(lines.by_ref().take(20).any(|line| line.contains(text)), "{text}");

    wait_for("`nope`");
    project.write("far/value.h", "#define VALUE 1u");
    wait_for("\"success\":true");
    project.write("shaders/new/b.wgsl", WGSL.replace("7001u", "missing"));
    wait_for("shaders/new/b.wgsl");
    project.set("exclude = [\"shaders/new\"]");
    wait_for("\"success\":true");
    child.kill().unwrap();
    child.wait().unwrap();
}
