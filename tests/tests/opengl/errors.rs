//! Errors are at the user's lines and in the user's words, and those under the default setting name this one.

use shaderx::compiler::Options;
use shaderx_tests::opengl;

use crate::read_with;

fn error_of(files: &[(&str, &str)]) -> String {
    let (sources, folder) = read_with(files, |_| {});
    let error = opengl::translate(&sources, &Options::default()).expect_err(files[0].1).to_string();
    error.replace(folder.path().join("").to_str().unwrap(), "").replace("refused: ", "")
}

#[test]
fn an_error_is_at_its_line() {
    let cases = [
        (
            "// one\n\nuniform vec3 a,\n  b;\nvoid main() {\n  gl_FragColor = nope;\n}",
            "a.frag:6:18: `nope`: undeclared",
        ),
        ("#define PAIR(x) x, \\\n x\nvoid main() {\n  vec2(PAIR(\n nope));\n}", "a.frag:5:2: `nope`"),
        (
            "#version 120\nuniform float sample;\nvoid main() {\n  sample = 1.0;\n}",
            "a.frag:4: `assign`: l-value required \"sample\"",
        ),
        ("float round(float x) { return x; }\nvoid main() {\n round(true); }", "a.frag:3: `round`: no matching"),
        ("uniform vec3 a\nuniform vec3 b;\nvoid main() {}", "a.frag:2: "),
        ("uniform Missing a;\nvoid main() {}", "a.frag:1: "),
        ("void main() {\n  float a = (1.0;\n}", "a.frag:2: this `(` is never closed"),
        ("\n#version 200\nvoid main() {}", "a.frag:2: `#version 200` is not a version of GLSL"),
        ("#version 300\nvoid main() {}", "a.frag:1: `#version 300` is not a version of GLSL"),
        ("void main() {}\n#version 330", "a.frag:2: a shader has one `#version`"),
        (
            "\n#extension GL_NOT_an_extension : require\nvoid main() {}",
            "a.frag:2: `#extension`: extension not supported",
        ),
        ("#ifndef GL_ES\n#error only for ES\n#endif", "a.frag:2: #error only for ES"),
        (
            "#version 450\n\nlayout(set = 1, binding = 0) uniform sampler2D t;",
            "a.frag:3: OpenGL has no layout qualifier `set`",
        ),
        ("#version 330\nuniform float a;\nuniform float b = a;\nvoid main() {}", "a.frag:3: the initial value of `b`"),
        ("#version 400\nout vec4 c;\n\nuniform double wide;\nvoid main() {\n c = vec4(wide); }", "a.frag:6: "),
        ("void f() {}", "a.frag: the entry point `main` is not defined"),
        ("void\u{a0}main() {}", "U+00A0"),
    ];
    let mut failures = Vec::new();
    for (text, expected) in cases {
        let (sources, folder) = read_with(&[("a.frag", text)], |_| {});
        let program = opengl::translate(&sources, &Options::default());
        let error = program.and_then(|program| shaderx_tests::shader::wgsl(&program.code[0]).cloned()).expect_err(text);
        let error = error.to_string().replace(folder.path().join("").to_str().unwrap(), "");
        if !error.contains(expected) || error.contains("shaderx_") {
            failures.push(format!("{expected:?} is not in {error:?}"));
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
    let files = [("a.frag", "#include \"b.glsl\"\nvoid main() {}"), ("b.glsl", "\n\nuniform float a[nope];")];
    assert!(error_of(&files).starts_with("b.glsl:3:17: `nope`"), "{}", error_of(&files));
}

#[test]
fn stages_that_do_not_fit_are_shown_both() {
    let vertex = "#version 330\nuniform float gain = 1.0;\nout vec2 uv;\nvoid main() { uv = vec2(gain); }";
    let cases: [(&str, &[&str]); 4] = [
        (
            "\n\nuniform vec2 gain; const vec2 v = vec2(0);",
            &["a.frag:4: the uniform `gain` has another type", "a.vert:2"],
        ),
        ("uniform float gain = 2.0; const float v = 0.0;", &["a.frag:2: the uniform `gain` has another initial value"]),
        ("\nin vec2 v;", &["a.frag:3: the fragment stage reads `v`, which", "no output of this stage has that name"]),
        ("in vec3 uv;\n#define v uv", &["a.frag:2: the fragment stage reads `uv` as vec3<f32>", "a.vert:3"]),
    ];
    for (declarations, parts) in cases {
        let fragment =
            format!("#version 330\n{declarations}\nout vec4 color; void main() {{ color = vec4(length(v)); }}");
        let error = error_of(&[("a.vert", vertex), ("a.frag", &fragment)]);
        assert!(parts.iter().all(|part| error.contains(part)), "{error}");
    }
}
