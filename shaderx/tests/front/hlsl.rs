use shaderx::compiler::driver::{self, Job, Warm};
use shaderx::compiler::model::Stage;

use crate::{Folder, assert_has, bindings, compile, entry_points, has_constant};

/// A vertex and a pixel shader, with what is put before their result types and their names.
fn pair([before_vertex, vertex, before_pixel, pixel]: [&str; 4]) -> String {
    format!(
        "cbuffer Scene : register(b1) {{ float4x4 transform; float3 tint; float gain; }};
        struct Varyings {{ float4 position : SV_Position; float2 uv : TEXCOORD3; }};
        Varyings place(float4 position) {{ Varyings v; v.position = position; v.uv = sin(position.xy); return v; }}
        {before_vertex} Varyings {vertex}(float4 position : POSITION) {{ return place(mul(transform, position)); }}
        {before_pixel} float4 {pixel}(Varyings v) : SV_Target {{ return float4(tint, gain * cos(v.uv.x)); }}"
    )
}

#[test]
fn entry_points_are_found_by_attribute_name_or_semantic() {
    let forms = [
        ["[shader(\"vertex\")]", "a", "[shader(\"pixel\")]", "b"],
        ["", "VSMain", "", "ps_main"],
        ["", "anything", "", "at_all"],
    ];
    for form in forms {
        let mut found = entry_points(&Folder::new(&[("x.hlsl", &pair(form))]).compile("x.hlsl"));
        found.sort();
        assert_eq!(found, [format!("Fragment {}", form[3]), format!("Vertex {}", form[1])]);
    }
    let folder = Folder::new(&[
        ("kernel.hlsl", "RWStructuredBuffer<uint> b : register(u0);\n[numthreads(8, 1, 1)] void go() { b[0] = 1; }"),
        ("main.hlsl", "void main(out float4 color : SV_TARGET0) { color = 1; }"),
        ("named.vert.hlsl", &pair(["", "VSMain", "", "PSMain"])),
    ]);
    assert_eq!(entry_points(&folder.compile("kernel.hlsl")), ["GLCompute go"]);
    assert_eq!(entry_points(&folder.compile("main.hlsl")), ["Fragment main"]);
    assert_eq!(entry_points(&folder.compile("named.vert.hlsl")), ["Vertex VSMain"]);
}

#[test]
fn entry_points_share_one_module_and_its_resources() {
    let program = Folder::new(&[("x.hlsl", &pair(["", "VSMain", "", "PSMain"]))]).translate("x.hlsl");
    assert_eq!(program.code.len(), 1);
    assert_eq!(bindings(&program), ["Scene 0.1"]);
    assert_eq!(program.interface.resources[0].active_in, [0, 1]);
}

#[test]
fn resources_without_registers_are_numbered_by_their_declarations() {
    let text = "Texture2D<float4> first; Texture2D unused; SamplerState smooth : register(s1);
        cbuffer Both { float4 tint; } RWTexture2D<float4> written;
        float4 VSMain(float4 p : POSITION) : SV_Position { return p * tint; }
        float4 PSMain() : SV_Target { written[uint2(0, 0)] = tint; return first.Sample(smooth, 0); }";
    let program = Folder::new(&[("x.hlsl", text)]).translate("x.hlsl");
    assert_eq!(bindings(&program), ["first 0.0", "smooth 0.1", "unused 0.2", "Both 0.3", "written 0.4"]);
}

#[test]
fn a_setting_names_entry_points_and_a_wrong_name_is_an_error() {
    let folder = Folder::new(&[("x.hlsl", &pair(["", "a", "", "b"]))]);
    let with =
        |name: &str| compile(&Job { entry_points: [(name.into(), Stage::Fragment)].into(), ..folder.job("x.hlsl") });
    assert_eq!(entry_points(&with("b").module.unwrap()), ["Fragment b"]);
    assert_has(&with("c").module.unwrap_err()[0].message, &["entry point `c` is not defined"]);
}

#[test]
fn what_would_be_lost_is_refused() {
    let geometry = "\n[maxvertexcount(3)] void widen(point Varyings v[1], inout PointStream<Varyings> s) {}";
    let decorated = "struct S { [[vk::ext_decorate(0)]] float a; };\nfloat4 main() : SV_Target { return 1; }";
    let folder = Folder::new(&[("g.hlsl", &(pair(["", "a", "", "b"]) + geometry)), ("o.hlsl", decorated)]);
    assert_has(&folder.error("g.hlsl"), &["g.hlsl:6: the geometry stage", "`.spv`"]);
    assert_has(&folder.error("o.hlsl"), &["o.hlsl:1: `vk::ext_decorate`", "DXC"]);
}

#[test]
fn a_file_of_helpers_is_not_a_shader() {
    let helpers = "struct V { float4 p : SV_Position; };\nV place(float4 p) { V v; v.p = p; return v; }";
    let folder = Folder::new(&[("helpers.hlsl", helpers), ("unclear.hlsl", "void main() {}"), ("empty.hlsl", "")]);
    assert!(folder.job("helpers.hlsl").is_include_only());
    assert!(!folder.job("unclear.hlsl").is_include_only() && !folder.job("empty.hlsl").is_include_only());
    assert_has(&folder.error("unclear.hlsl"), &["cannot tell which functions are entry points", "entry-points"]);
}

#[test]
fn entry_points_come_from_the_preprocessed_text() {
    let text = "RWStructuredBuffer<float> data : register(u0);
        float weight(int i) {
        #ifdef WIDE
            if (i < 8) {
        #else
            if (i < 4) {
        #endif
                return 1.0;
            }
            return 0.0;
        }
        #define KERNEL(name) [numthreads(8, 1, 1)] void name##Main(uint3 id : SV_DispatchThreadID)
        KERNEL(Fast) { data[id.x] = weight(id.x); }
        // [numthreads(1, 1, 1)] void commented() {}
        #ifdef DEBUG_VIEW
        KERNEL(Show) { data[id.x] = 2; }
        #endif";
    let folder = Folder::new(&[("x.hlsl", text), ("x.slang", text)]);
    for name in ["x.hlsl", "x.slang"] {
        assert!(!folder.job(name).is_include_only());
        let with_view = Job { defines: [("DEBUG_VIEW".into(), "1".into())].into(), ..folder.job(name) };
        let outcomes = driver::to_spirv(&[&folder.job(name), &with_view]);
        assert_eq!(entry_points(outcomes[0].module.as_ref().unwrap()), ["GLCompute FastMain"]);
        assert_eq!(entry_points(outcomes[1].module.as_ref().unwrap()), ["GLCompute FastMain", "GLCompute ShowMain"]);
    }
}

#[test]
fn a_header_gives_its_entry_points_and_its_bindings_first_but_not_its_helpers() {
    let header = "Texture2D shared_map;\nstruct V { float4 p : SV_Position; };
        V place(float4 p) { V v; v.p = p; return v; }
        V fullscreen(uint id : SV_VertexID) { V v; v.p = id; return v; }";
    let text = "Texture2D own;\n#include \"common.hlsli\"\nfloat4 paint() : SV_Target { return 1; }";
    let program = Folder::new(&[("common.hlsli", header), ("x.hlsl", text)]).translate("x.hlsl");
    assert_eq!(Vec::from_iter(program.interface.entry_points.iter().map(|entry| &entry.name)), ["fullscreen", "paint"]);
    assert_eq!(bindings(&program), ["shared_map 0.0", "own 0.1"]);
}

#[test]
fn what_slang_cannot_read_as_dxc_does_is_refused_at_its_line() {
    let _warm = Warm::up_to(1);
    let cases = [
        ("template <typename T> T same(T x) { return x; }", "", "templates"),
        ("void give(out int x) { x = 1; }", "float f; give(f);", "exactly the parameter's type"),
        ("", "float4 v = 1; float x; x = v;", "type mismatch"),
        ("", "float4 v = 1; float list[4] = { v };", "type mismatch"),
        ("void count(RWStructuredBuffer<uint> b) { b.IncrementCounter(); }", "count(words);", "IncrementCounter"),
        ("ConstantBuffer<S> thin;", "", "one row or one column"),
    ];
    for (declaration, statement, message) in cases {
        let start = "RWStructuredBuffer<uint> words; struct S { float1x3 row; };";
        let text = format!("{start}\n{declaration} [numthreads(1, 1, 1)] void main() {{ {statement} }}");
        assert_has(&Folder::new(&[("x.hlsl", &text)]).error("x.hlsl"), &["x.hlsl", message]);
    }
}

#[test]
fn a_crash_or_a_hang_costs_only_its_own_shader() {
    let kernel =
        |value: &str| format!("RWStructuredBuffer<uint> b;\n[numthreads(1, 1, 1)] void main() {{ b[0] = {value}; }}");
    let doubling: String = (0..60)
        .map(|n| format!("[ForceInline] uint f{}(uint x) {{ return f{n}(x) + f{n}(x + b[1]); }}\n", n + 1))
        .collect();
    let folder = Folder::new(&[
        ("good.hlsl", &kernel("4")),
        ("other.hlsl", &kernel("5")),
        ("crash.slang", &kernel(&format!("b[1]{}", "+1".repeat(100_000)))),
        ("hang.slang", &format!("{}\nuint f0(uint x) {{ return x; }}\n{doubling}", kernel("f60(b[0])"))),
    ]);
    let hang = Job { time_limit: Some(2), ..folder.job("hang.slang") };
    let outcomes =
        driver::to_spirv(&[&folder.job("good.hlsl"), &folder.job("crash.slang"), &hang, &folder.job("other.hlsl")]);
    assert_has(&folder.describe(&outcomes[1].module.as_ref().unwrap_err()[0]), &["crash.slang: `slangc` failed"]);
    assert_has(
        &folder.describe(&outcomes[2].module.as_ref().unwrap_err()[0]),
        &["hang.slang: `slangc` did not finish"],
    );
    assert!(
        has_constant(outcomes[0].module.as_ref().unwrap(), 4) && has_constant(outcomes[3].module.as_ref().unwrap(), 5)
    );
}
