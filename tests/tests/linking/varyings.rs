//! Which output an input reads, and which stages make a pair.

use shaderx::compiler::driver::{Blueprint, Recipe};
use shaderx_tests::shader;

use crate::support::{Built, build, case, line_of, link_error, read};

const RED: [f32; 4] = [1.0, 0.0, 0.0, 1.0];
const GREEN: [f32; 4] = [0.0, 1.0, 0.0, 1.0];

/// A GLSL vertex shader with these declarations and statements.
fn vertex(declarations: &str, body: &str) -> String {
    format!("#version 450\nlayout(location = 0) in vec4 p;\n{declarations}\nvoid main() {{ gl_Position = p; {body} }}")
}

/// A GLSL fragment shader with these declarations, on its third line, and this colour.
fn fragment(declarations: &str, color: &str) -> String {
    format!("#version 450\nlayout(location = 0) out vec4 c;\n{declarations}\nvoid main() {{ c = {color}; }}")
}

#[test]
fn each_of_several_pixel_shaders_meets_by_semantic() {
    let built = build(&[("x.hlsl", &case("two_pixel_shaders.hlsl"))]);
    assert_eq!(built.pair_names(), [["VSMain", "PSMain"], ["VSMain", "PSTint"]]);
    built.assert_draws(0, GREEN);
    built.assert_draws(1, RED);
}

#[test]
fn a_comment_states_no_location() {
    build(&[("x.hlsl", &case("location_in_comment.hlsl"))]).assert_draws(0, GREEN);
}

#[test]
fn slang_meets_by_semantic() {
    build(&[("x.slang", &case("reads_second_output.slang"))]).assert_draws(0, GREEN);
}

#[test]
fn vertex_stages_may_list_their_semantics_in_any_order_case_and_width() {
    let text = r#"
        struct A { float4 p : SV_Position; float4 tint : COLOR; float2 uv : TEXCOORD; float unread : FOG; };
        struct B { float4 p : SV_Position; float4 uv : texcoord0; float3 n : NORMAL; float4 tint : Color0; };
        [shader("vertex")] A a(float4 p : POSITION) { A o = { p, float4(1, 2, 3, 4), float2(5, 6), 7 }; return o; }
        [shader("vertex")] B b(float4 p : POSITION) {
            B o = { p, float4(15, 16, 17, 18), float3(21, 22, 23), float4(11, 12, 13, 14) };
            return o;
        }
        [shader("pixel")] float4 both(float2 uv : TEXCOORD0, float2 tint : COLOR0) : SV_Target { return float4(uv, tint); }
        [shader("pixel")] float4 shaded(float3 n : NORMAL, float u : TEXCOORD) : SV_Target { return float4(n, u); }"#;
    let built = build(&[("x.hlsl", text)]);
    assert_eq!(built.pair_names(), [["a", "both"], ["b", "both"], ["b", "shaded"]]);
    built.assert_draws(0, [5.0, 6.0, 1.0, 2.0]);
    built.assert_draws(1, [15.0, 16.0, 11.0, 12.0]);
    built.assert_draws(2, [21.0, 22.0, 23.0, 15.0]);
}

#[test]
fn the_elements_of_arrays_and_matrices_have_consecutive_semantics() {
    let text = r#"
        struct O { float4 p : SV_Position; float a[2] : TEXCOORD0; float n : NORMAL; float2x2 m : TEXCOORD2; };
        [shader("vertex")] O vs(float4 p : POSITION) {
            O o; o.p = p; o.a[0] = 1; o.a[1] = 2; o.n = 9; o.m = float2x2(3, 4, 5, 6);
            return o;
        }
        [shader("pixel")] float4 parts(float2 row : TEXCOORD3, float a : TEXCOORD1) : SV_Target { return float4(row, a, 1); }
        [shader("pixel")] float4 straddling(float x[3] : TEXCOORD1) : SV_Target { return float4(x[0], x[1], x[2], 1); }"#;
    let built = build(&[("x.hlsl", text)]);
    built.assert_draws(0, [5.0, 6.0, 2.0, 1.0]);
    built.assert_draws(1, [2.0, 3.0, 5.0, 1.0]);
}

#[test]
fn only_the_varying_with_a_written_location_meets_by_it() {
    let text = r#"
        struct O { float4 p : SV_Position; [[vk::location(5)]] float a : A; [[vk::location(2)]] float b : B; [[vk::location(3)]] float c : C; };
        [shader("vertex")] O vs(float4 p : POSITION) { O o = { p, 1, 2, 3 }; return o; }
        [shader("pixel")] float4 mixed([[vk::location(2)]] float b : A, float c : C) : SV_Target { return float4(b, c, 0, 1); }
        [shader("pixel")] float4 other(float a : A) : SV_Target { return a; }"#;
    let built = build(&[("x.hlsl", text)]);
    built.assert_draws(0, [2.0, 3.0, 0.0, 1.0]);
    built.assert_draws(1, [1.0; 4]);
}

#[test]
fn semantics_of_different_pairs_share_locations() {
    let stages = |name: &str| {
        let members: String = (0..12).map(|index| format!("float v{index} : {name}{index};")).collect();
        let values: String = (1..=12).map(|value| format!(", {value}")).collect();
        format!(
            "struct {name} {{ float4 p : SV_Position; {members} }};
            [shader(\"vertex\")] {name} vs_{name}(float4 p : POSITION) {{ {name} o = {{ p{values} }}; return o; }}
            [shader(\"pixel\")] float4 ps_{name}(float z : {name}11, float a : {name}0) : SV_Target {{ return float4(z, a, 0, 1); }}\n"
        )
    };
    let built = build(&[("x.hlsl", &(stages("One") + &stages("Two")))]);
    assert_eq!(built.pair_names(), [["vs_One", "ps_One"], ["vs_Two", "ps_Two"]]);
    let outputs = built.program.interface.entry_points.iter().flat_map(|entry| &entry.outputs);
    assert_eq!(outputs.map(|output| output.location).max(), Some(11));
    built.assert_draws(1, [12.0, 1.0, 0.0, 1.0]);
}

#[test]
fn a_stage_without_semantics_meets_by_location() {
    let glsl = vertex("layout(location = 0) out vec4 a; layout(location = 1) out vec4 b;", "a = vec4(1); b = vec4(2);");
    let hlsl = "float4 main(float2 a : B, float2 b : A) : SV_Target { return float4(a, b); }";
    build(&[("x.vert", &glsl), ("x.frag.hlsl", hlsl)]).assert_draws(0, [1.0, 1.0, 2.0, 2.0]);
}

#[test]
fn every_pair_of_several_files_is_made_alike() {
    let built = build(&[
        ("narrow.vert", &vertex("layout(location = 1) out vec2 v;", "v = vec2(1, 2);")),
        ("wide.vert", &vertex("layout(location = 1) out vec4 v;", "v = vec4(3, 4, 5, 6);")),
        ("two.frag", &fragment("layout(location = 1) in vec2 v;", "v.xyxy")),
        ("three.frag", &fragment("layout(location = 1) in vec3 v;", "v.xyzz")),
    ]);
    let pairs: Vec<_> = built.program.interface.pairs.iter().map(|pair| (pair.vertex, pair.fragment)).collect();
    assert_eq!(pairs, [(0, 2), (1, 2), (1, 3)]);
    built.assert_draws(0, [1.0, 2.0, 1.0, 2.0]);
    built.assert_draws(1, [3.0, 4.0, 3.0, 4.0]);
    built.assert_draws(2, [3.0, 4.0, 5.0, 5.0]);
}

#[test]
fn a_translated_stage_adapts_to_wgsl_text() {
    let reader =
        "@fragment fn fs(@location(2) @interpolate(flat, either) v: vec2f) -> @location(0) vec4f { return v.xyxy; }";
    let writer = vertex("layout(location = 2) out vec2 v;", "v = vec2(1, 2);");
    build(&[("x.vert", &writer), ("x.wgsl", reader)]).assert_draws(0, [1.0, 2.0, 1.0, 2.0]);

    let writer = wgsl("@location(2) v: vec3f", "vec3f(3, 4, 5)", "");
    let reader = fragment("layout(location = 2) in vec2 v;", "v.xyxy");
    build(&[("x.wgsl", &writer), ("x.frag", &reader)]).assert_draws(0, [3.0, 4.0, 3.0, 4.0]);
}

/// A WGSL vertex stage with one output and its value, and then `rest` on the third line.
fn wgsl(output: &str, value: &str, rest: &str) -> String {
    format!(
        "struct V {{ @builtin(position) p: vec4f, {output} }}
        @vertex fn vs(@location(0) p: vec4f) -> V {{ return V(p, {value}); }}
        {rest}"
    )
}

#[test]
fn wgsl_stages_must_match_as_webgpu_says() {
    for (input, word) in [
        ("@location(1) v: vec2f", "never writes"),
        ("@location(0) v: f32", "not the type"),
        ("@location(0) v: vec3f", "not the type"),
        ("@location(0) @interpolate(flat) v: vec2u", "not the type"),
        ("@location(0) @interpolate(flat) v: vec2f", "@interpolate(flat, first)"),
        ("@location(0) @interpolate(linear) v: vec2f", "@interpolate(linear, center)"),
        ("@location(0) @interpolate(perspective, centroid) v: vec2f", "centroid"),
    ] {
        // It does not read the input, and must match all the same.
        let reader = format!("@fragment fn fs({input}) -> @location(0) vec4f {{ return vec4f(1); }}");
        let error = link_error(&[("x.wgsl", &wgsl("@location(0) v: vec2f", "p.xy", &reader))]);
        assert!(error.message.contains(word), "{input}: {error}");
        assert_eq!(line_of(&error), 3, "{error}");
    }
}

#[test]
fn one_fragment_stage_that_fits_excuses_no_other() {
    let error = link_error(&[("x.wgsl", &case("unwritten_varying_two_fragments.wgsl"))]);
    assert!(error.message.contains("location 3, which the vertex stage never writes"), "{error}");
    assert_eq!(line_of(&error), 3);
}

#[test]
fn a_fragment_stage_that_fits_none_of_several_says_why_for_each() {
    let rest = "@vertex fn bare() -> @builtin(position) vec4f { return vec4f(); }
        @fragment fn fs(@location(0) v: vec4f) -> @location(0) vec4f { return v; }";
    let error = link_error(&[("x.wgsl", &wgsl("@location(0) v: vec2f", "p.xy", rest))]);
    assert_eq!((error.message.as_str(), line_of(&error)), ("the fragment stage `fs` fits no vertex stage", 4));
    let [(_, first), (_, second)] = &error.related[..] else { panic!("{error}") };
    assert!(first.contains("`vs`") && first.contains("not the type"), "{first}");
    assert!(second.contains("`bare`") && second.contains("never writes"), "{second}");
}

#[test]
fn a_reload_may_add_pairs_but_not_take_one_away() {
    let program = |read: &str| {
        let writes = |location| vertex(&format!("layout(location = {location}) out vec4 v;"), "v = p;");
        let inputs = "layout(location = 0) in vec4 first; layout(location = 1) in vec4 second;";
        build(&[("a.vert", &writes(0)), ("b.vert", &writes(1)), ("x.frag", &fragment(inputs, read))]).program
    };
    let blueprint = Blueprint::new(Recipe::default(), [([].into(), &program("first"))]);
    assert_eq!(blueprint.check(0, &program("vec4(1)")), Ok(()));
    assert!(blueprint.check(0, &program("second")).unwrap_err().message.contains("no longer fits"));
}

#[test]
fn two_fragment_stages_may_interpolate_one_output_differently() {
    let text = r#"
        struct O { float4 p : SV_Position; float2 uv : TEXCOORD0; };
        [shader("vertex")] O vs(uint index : SV_VertexID) {
            O o; o.uv = float2(index & 1, index >> 1 & 1) * 2; o.p = float4(o.uv * 2 - 1, 0, 1); o.uv += 3;
            return o;
        }
        [shader("pixel")] float4 blended(float2 uv : TEXCOORD0) : SV_Target { return abs(ddx(uv.x)) * 32; }
        [shader("pixel")] float4 faceted(nointerpolation float2 uv : TEXCOORD0) : SV_Target {
            return float4(ddx(uv.x), uv.x >= 3, uv.y >= 3, 1);
        }"#;
    let built = build(&[("x.hlsl", text)]);
    assert_eq!(built.pair_names(), [["vs", "blended"], ["vs", "faceted"]]);
    built.assert_draws(0, [1.0; 4]);
    built.assert_draws(1, [0.0, 1.0, 1.0, 1.0]);
}

#[test]
fn each_vertex_stage_of_a_file_flips_its_own_position() {
    let text = r#"
        [shader("vertex")] float4 first(float4 p : POSITION) : SV_Position { return 0; }
        [shader("vertex")] float4 second(float4 p : POSITION) : SV_Position { return p; }
        [shader("pixel")] float4 ps() : SV_Target { return 1; }"#;
    let options = shader::options(|it| it.flip_y = true);
    Built::validated(read(&[("x.hlsl", text)]), options).unwrap().assert_draws(1, [1.0; 4]);
}

#[test]
fn a_flat_wgsl_varying_must_come_from_the_same_vertex() {
    let reader = "@fragment fn fs(@location(0) @interpolate(flat) v: u32) {}";
    let error = link_error(&[("x.wgsl", &wgsl("@location(0) @interpolate(flat, either) v: u32", "1", reader))]);
    assert!(error.related[0].1.contains("@interpolate(flat, either)"), "{error}");
}

#[test]
fn a_mismatch_in_one_hlsl_file_is_reported_in_the_pixel_shader() {
    let text = "struct O { float4 p : SV_Position; float2 uv : TEXCOORD; };
        O VSMain(float4 p : POSITION) { O o = { p, p.xy }; return o; }
        float4 PSMain(float4 uv : TEXCOORD) : SV_Target { return uv; }";
    let error = link_error(&[("x.hlsl", text)]);
    assert!(error.message.contains("the semantic TEXCOORD0 as vec4<f32>"), "{error}");
    assert_eq!(line_of(&error), 3);
}
