//! What browsers refuse is an error at its line, unless the dialect is wgpu's.

use shaderx::compiler::model::{Program, WgpuFeature, WgslFeature};
use shaderx::compiler::{Options, WgslDialect};
use shaderx_tests::{shader, wgsl};

use crate::{checked_msl, translate, try_translate};

const RESOURCES: &str = "@group(0) @binding(0) var image: texture_2d<f32>; @group(0) @binding(1) var how: sampler; \
    @group(0) @binding(2) var<storage, read_write> count: atomic<u32>; \
    var<private> own: i32; fn swap(a: ptr<function, i32>, b: ptr<function, i32>) { let t = *a; *a = *b; *b = t; } \
    fn copy(from_: ptr<private, i32>) { own = *from_; } fn slope(x: f32) -> f32 { return dpdx(x); }";

fn fragment(body: &str) -> String {
    format!("{RESOURCES}\n@fragment fn main(@location(0) uv: vec2f) {{ var n = i32(uv.x);\n{body}\n}}\n")
}

fn for_wgpu(text: &str) -> Program {
    translate("shader.wgsl", text, &shader::options(|it| it.wgsl_dialect = WgslDialect::Wgpu))
}

/// Each statement is on line 3, and the functions that it calls on line 1.
#[test]
fn what_only_wgpu_takes_needs_its_dialect() {
    let deep = format!("{}{}", "if n > 0 {".repeat(64), "}".repeat(64));
    let cases = [
        ("if uv.x > 0.5 { _ = textureSample(image, how, uv); }", "`textureSample` must be called in uniform", 3),
        ("if n > 0 { return; } _ = slope(uv.y);", "`dpdx` must be called in uniform", 1),
        ("_ = n > 0 && fwidth(uv.x) > 1;", "`fwidth` must be called in uniform", 3),
        ("_ = n > 0 && n < 5 || n > 9;", "write `(n > 0 && n < 5)`", 3),
        ("_ = n + 1 & 3;", "mix `&`", 3),
        ("_ = n << 1 + 1;", "mix `<<`", 3),
        ("_ = n == 1 == true;", "mix `==`", 3),
        ("swap(&n, &n);", "two arguments point into `n`", 3),
        ("copy(&own);", "points into `own`, which the function also names", 3),
        ("_ = uv.x + bitcast<f32>(0x7f800000u);", "infinite", 3),
        ("_ = uv.x + unpack2x16float(0x7e00u).x;", "not a number", 3),
        ("_ = smoothstep(1.0, 1.0, uv.x);", "edges of `smoothstep` are equal", 3),
        ("loop { n++; }", "no way out", 3),
        ("var large = 4294967295;", "does not fit in i32", 3),
        ("count = 1u;", "use `atomicLoad` or `atomicStore`", 3),
        ("} @workgroup_size(1) fn other() {", "belongs on a compute entry point", 3),
        ("loop { if n > 0 { continue; } let step = n; continuing { break if step > 0; } }", "skips", 3),
        (&deep, "nest deeper", 3),
    ];
    for (statement, part, line) in cases {
        let text = fragment(statement);
        assert!(wgsl::check_with_tint(&text).is_err(), "Tint takes {statement}");
        let program = translate("shader.wgsl", &text, &Options::default());
        let error = program.code[0].wgsl.clone().unwrap().expect_err(statement);
        assert!(error.to_string().contains(part) && error.to_string().contains("wgsl-dialect"), "{error}");
        assert_eq!(error.location.unwrap().line, Some(line), "{statement}");
        assert!(shader::wgsl(&for_wgpu(&text).code[0]).unwrap().source == text, "{statement}");
    }
}

#[test]
fn a_fault_of_uniformity_names_its_call_its_condition_and_its_cause() {
    let text = fragment("let far = uv.x > 1;\nif far {\n_ = slope(uv.y); }");
    let error = translate("shader.wgsl", &text, &Options::default()).code.remove(0).wgsl.unwrap().unwrap_err();
    let lines: Vec<_> = error.related.iter().map(|(location, _)| location.line.unwrap()).collect();
    assert_eq!(lines, [5, 4, 3], "{error}");
}

#[test]
fn a_diagnostic_filter_is_honoured_wherever_it_stands() {
    let (off, sample) = ("diagnostic(off, derivative_uniformity)", "_ = textureSample(image, how, uv);");
    let texts = [
        format!("{off};\n{}", fragment(&format!("if n > 0 {{ {sample} }}"))),
        fragment(&format!("if n > 0 {{ {sample} }}")).replace("@fragment", &format!("@{off} @fragment")),
        fragment(&format!("if n > 0 @{off} {{ {sample} }}")),
        fragment(&format!("@diagnostic(warning, derivative_uniformity) while n > 0 {{ {sample} n--; }}")),
    ];
    for text in texts {
        let program = translate("shader.wgsl", &text, &Options::default());
        wgsl::check(shader::wgsl(&program.code[0]).unwrap()).unwrap();
        checked_msl(&program);
    }
    let outside = fragment(&format!("if n > 0 {{ @{off} {{ {sample} }}\n{sample} }}"));
    let error = translate("shader.wgsl", &outside, &Options::default()).code.remove(0).wgsl.unwrap().unwrap_err();
    assert_eq!(error.location.unwrap().line, Some(4));
}

#[test]
fn a_binding_array_that_wgpu_has_no_layout_for_is_refused() {
    let cases = [
        ("texture_2d<f32>", "@group(0) @binding(1) var<uniform> gain: f32;", "with a uniform buffer"),
        ("texture_2d<f32>, 2", "@group(0) @binding(1) var<uniform> gain: f32;", "with a uniform buffer"),
    ];
    for (array, other, part) in cases {
        let text = format!(
            "enable wgpu_binding_array;\n@group(0) @binding(0) var maps: binding_array<{array}>; {other}
             @compute @workgroup_size(1) fn main() {{}}"
        );
        let refusal = for_wgpu(&text).code.remove(0).wgsl.unwrap().unwrap_err();
        assert!(refusal.message.contains(part) && refusal.location.unwrap().line == Some(2), "{text}");
    }
}

#[test]
fn the_extensions_of_wgpu_pass_with_their_features() {
    use WgpuFeature::*;
    let kernel = |body: &str| format!("@compute @workgroup_size(1) fn main() {{ {body} }}");
    let buffer = |ty: &str| format!("@group(0) @binding(0) var<storage, read_write> total: {ty};");
    let cases: [(String, &[WgpuFeature]); 5] = [
        (buffer("i64") + &kernel("total *= 3;"), &[ShaderInt64]),
        (buffer("atomic<f32>") + &kernel("atomicAdd(&total, 1.0);"), &[ShaderFloat32Atomic]),
        (buffer("atomic<u64>") + &kernel("atomicMax(&total, 1);"), &[ShaderInt64, ShaderInt64AtomicMinMax]),
        (
            "@group(0) @binding(0) var counts: texture_storage_2d<r32uint, atomic>;".to_owned()
                + &kernel("textureAtomicAdd(counts, vec2(0), 1u);"),
            &[TextureAtomic],
        ),
        ("@fragment fn main(@builtin(view_index) view: u32) {}".to_owned(), &[Multiview]),
    ];
    for (text, features) in cases {
        let refusal = translate("shader.wgsl", &text, &Options::default()).code.remove(0).wgsl.unwrap().unwrap_err();
        assert!(refusal.message.contains("not in WebGPU"), "{refusal}");
        let program = for_wgpu(&text);
        let expected: Vec<_> = features.iter().copied().map(WgslFeature::Wgpu).collect();
        assert_eq!(shader::wgsl(&program.code[0]).unwrap().features, expected, "{text}");
    }
}

#[test]
fn what_wgpu_lacks_is_refused_as_such() {
    let long = format!("const A = array({});", "1, ".repeat(2048));
    let cases = [
        (long.as_str(), "", "", "more than 2047 elements"),
        ("var<private> parts = modf(1.5f);", "", "", "`modf` or `frexp`"),
        ("struct In { @builtin(workgroup_index) at: u32 }", "input: In", "", "`workgroup_index` in a struct"),
        ("", "@builtin(subgroup_id) id: u32", "", "several dimensions"),
        ("", "", "var v: vec3f; for (v.xy = vec2(1.); v.x < 1;) {}", "assigning to a swizzle"),
        (
            "@group(0) @binding(0) var<uniform> taps: array<f32, 4>;",
            "",
            "",
            "in the uniform `taps` is no multiple of 16",
        ),
    ];
    for (declaration, parameter, body, part) in cases {
        let text = format!(
            "enable subgroups;\n{declaration} @compute @workgroup_size(2, 2) fn main({parameter}) {{ {body} }}"
        );
        let error = try_translate("shader.wgsl", &text, &Options::default()).unwrap_err();
        assert!(error.message.contains(part) && error.help.is_some(), "{error}");
        assert_eq!(error.location.unwrap().line, Some(2), "{part}");
    }
    let holds_itself = "struct A { a: A } const B = A(); @compute @workgroup_size(1) fn main() {}";
    assert!(shaderx::compiler::Module::from_wgsl(holds_itself, "shader.wgsl".as_ref()).is_err());
}
