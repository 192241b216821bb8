use rspirv::spirv::Op;
use shaderx::compiler::driver::{self, Job};

use crate::{Folder, assert_has, compile, has_constant, instructions, storing_value, strings};

#[test]
fn a_batch_keeps_defines_errors_and_order_apart() {
    let folder = Folder::new(&[("a.comp", &storing_value(""))]);
    let value = |index: u32| if index % 7 == 3 { "oops".to_owned() } else { format!("{}u", 100 + index) };
    let job = |index| Job { defines: [("VALUE".into(), value(index))].into(), ..folder.job("a.comp") };
    let jobs: Vec<Job> = (0..40).map(job).collect();
    let outcomes = driver::to_spirv(&jobs.iter().collect::<Vec<_>>());
    for (index, outcome) in (0..).zip(&outcomes) {
        match &outcome.module {
            Ok(binary) => assert!(has_constant(binary, 100 + index)),
            Err(errors) => assert_eq!(folder.describe(&errors[0]), "a.comp:4: `oops`: undeclared identifier"),
        }
        assert_eq!(outcome.module.is_err(), index % 7 == 3);
    }
    assert_eq!(outcomes[39].module, compile(&jobs[39]).module, "the place in a batch shows in the output");
}

#[test]
fn includes_are_searched_in_order_and_tracked() {
    let folder = Folder::new(&[
        ("shaders/a.comp", &storing_value("#include \"near.glsl\"\n#if 0\n#include \"skipped.glsl\"\n#endif")),
        ("shaders/near.glsl", "#include \"far.glsl\" // a remark\n/*\n#include \"in_comment.glsl\"\n*/"),
        ("include/near.glsl", "#error the nearer file wins"),
        ("include/far.glsl", "  #  include <noise/value.glsl>"),
        ("elsewhere/value.glsl", "#include \"inner/../last.glsl\""),
        ("elsewhere/inner/unused.glsl", ""),
        ("elsewhere/last.glsl", "#define VALUE 77u"),
    ]);
    let outcome = compile(&Job {
        include_dirs: vec![folder.path("include")],
        libraries: [("noise".into(), folder.path("elsewhere"))].into(),
        ..folder.job("shaders/a.comp")
    });
    assert!(has_constant(outcome.module.as_ref().unwrap(), 77));
    assert_eq!(
        folder.dependencies(&outcome, true),
        [
            "elsewhere/inner/../last.glsl",
            "elsewhere/value.glsl",
            "include/far.glsl",
            "shaders/a.comp",
            "shaders/near.glsl"
        ]
    );
    assert!(outcome.dependencies.iter().all(driver::Dependency::is_current));
    folder.write("shaders/far.glsl", "// This one would now be found first.");
    assert!(!outcome.dependencies.iter().all(driver::Dependency::is_current));
}

#[test]
fn lines_point_at_the_users_files() {
    let folder = Folder::new(&[
        ("a.comp", &storing_value("#include \"we:ird é.glsl\"")),
        ("we:ird é.glsl", "#define VALUE f()\n\nuint f() { return 5u; }"),
    ]);
    let binary = folder.compile("a.comp");
    let files = instructions(&binary, Op::String);
    let place = |line: &rspirv::dr::Instruction| {
        let file = files.iter().find(|file| file.result_id == line.operands[0].id_ref_any()).unwrap();
        format!("{}:{}", folder.shorten(file.operands[0].unwrap_literal_string()), line.operands[1])
    };
    let mut places: Vec<String> = instructions(&binary, Op::Line).iter().map(place).collect();
    places.sort();
    places.dedup();
    assert_eq!(places, ["a.comp:4", "we:ird é.glsl:3"]);
    assert!(strings(&binary, Op::Source).is_empty());

    folder.write("we:ird é.glsl", "\nint x = nope;");
    assert_has(&folder.error("a.comp"), &["we:ird é.glsl:2:9: `nope`"]);
    folder.write("we:ird é.glsl", "#line 70 \"generator.py\"\nint x = nope;");
    assert_has(&folder.error("a.comp"), &["generator.py:70: `nope`"]);
}

#[test]
fn unused_declarations_and_newer_features_stay() {
    let text = "#version 450
        #extension GL_KHR_shader_subgroup_arithmetic : require
        #extension GL_EXT_scalar_block_layout : require
        #extension GL_EXT_demote_to_helper_invocation : require
        layout(binding = 0, scalar) uniform Unused { vec3 a; vec3 b; } unused;
        layout(location = 0) out float color;
        void main() { demote; color = subgroupAdd(1.0); }";
    assert!(strings(&Folder::new(&[("a.frag", text)]).compile("a.frag"), Op::Name).contains(&"unused".to_owned()));
}

#[test]
fn files_as_people_save_them_give_the_same_spirv() {
    let (shader, include) = (storing_value("#include \"i.glsl\""), "// caf_\n#define VALUE \\\n 9u\n");
    let folder = Folder::new(&[("a.comp", &shader), ("i.glsl", include)]);
    let anonymous = |name| folder.compile(name).with_file_names(&|_| Some(String::new()));
    let clean = anonymous("a.comp");
    let forms: [fn(&str) -> Vec<u8>; 5] = [
        |text| format!("\u{feff}{text}").into(),
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace('\n', "\r").into(),
        |text| text.trim_end().into(),
        |text| text.replace("caf_", "caf\x01").bytes().map(|byte| if byte == 1 { 0xe9 } else { byte }).collect(),
    ];
    for (form, name) in forms.into_iter().zip(["A.COMP", "2 é.comp", "-o.comp", "a.Comp.GLSL", "a.b.comp"]) {
        folder.write(name, form(&shader));
        folder.write("i.glsl", form(include));
        assert_eq!(anonymous(name), clean, "{name}");
    }
}

#[test]
fn bad_files_get_their_cause() {
    let utf16: String = "#version 450\n".chars().flat_map(|c| [c, '\0']).collect();
    let cases: [(&str, &str, &[&str]); 10] = [
        ("pasted.frag", "#version 450\nvoid\u{a0}main() {} // é", &["pasted.frag:2", "U+00A0"]),
        ("empty.frag", "\u{feff} \r\n", &["empty.frag: the file is empty"]),
        ("utf16.frag", &utf16, &["UTF-16", "save it as UTF-8"]),
        ("bare.frag", "void main() {}", &["no `#version`", ".hlsl"]),
        ("loose.frag", "#version 330\nuniform float t;\nvoid main() {}", &["loose.frag:2", "OpenGL-style", "block"]),
        ("webgl.frag", "// hi\n#version 300 es\nvoid main() {}", &["webgl.frag:2", "#version 450"]),
        ("no_main.frag", "#version 450\nvoid f() {}", &["entry point `main` is not defined"]),
        ("lost.comp", &storing_value("#include \"lost.glsl\""), &["lost.comp:2: cannot find the include `lost.glsl`"]),
        ("wide.geom", "#version 450\nvoid main() {}", &["wide.geom", "input layout primitive"]),
        ("notes.txt", "text", &["not a shader's"]),
    ];
    let folder = Folder::new(&cases.map(|(name, text, _)| (name, text)));
    for (name, _, parts) in cases {
        assert_has(&folder.error(name), parts);
    }
    assert_has(&folder.error("absent.frag"), &["absent.frag: cannot read the file"]);
}

#[test]
fn a_define_stays_one_line() {
    let folder = Folder::new(&[("a.comp", &storing_value(""))]);
    for (name, value) in [("VALUE", "1u\n#error out"), ("VALUE", "1u /*"), ("VALUE", "1u \\"), ("A B", "1"), ("", "1")]
    {
        let job = Job { defines: [(name.into(), value.into())].into(), ..folder.job("a.comp") };
        assert_has(&compile(&job).module.unwrap_err()[0].message, &["define"]);
    }
}

#[test]
fn one_batch_takes_both_dialects() {
    let opengl = "uniform vec4 tint; uniform sampler2D image; varying vec2 uv;
        void main() { gl_FragColor = tint * texture2D(image, uv); }";
    let unbound = "#version 450\nuniform sampler2D image;\nvoid main() {}";
    let folder = Folder::new(&[("a.fs", opengl), ("b.frag", unbound)]);
    let opengl = Job { glsl: driver::GlslDialect::Opengl, ..folder.job("a.fs") };
    let outcomes = driver::to_spirv(&[&opengl, &folder.job("b.frag"), &opengl]);
    assert_eq!(outcomes.iter().map(|outcome| outcome.module.is_ok()).collect::<Vec<_>>(), [true, false, true]);
    assert_eq!(crate::bindings(&crate::translate(&opengl)), ["uniforms 0.0", "image 0.1", "image_sampler 0.129"]);
}
