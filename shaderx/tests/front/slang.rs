use rspirv::spirv::Op;
use shaderx::compiler::driver::Job;

use crate::{Folder, assert_has, compile, entry_points, has_constant, strings};

const MATERIAL: &str = r#"import my_lights;
#include <noise/value.slang>
struct Empty {}
struct Detail { Texture2D bumps; }
struct Material { float4 tint; Empty nothing; Texture2D albedo; SamplerState linear; ParameterBlock<Detail> detail; }
ConstantBuffer<Light> light;
ConstantBuffer<Light> unused;
ParameterBlock<Material> material;
[shader("vertex")] float4 vs(float3 p : POSITION) : SV_Position { return float4(p, light.power); }
[shader("fragment")] float4 fs(float2 uv : TEXCOORD) : SV_Target {
    return material.tint * material.detail.bumps.Sample(material.linear, uv) * (light.count + VALUE + EXTRA);
}"#;

#[test]
fn imports_are_tracked_and_parameter_blocks_become_argument_buffers() {
    let folder = Folder::new(&[
        ("a b/lit.slang", &format!("\u{feff}{}", MATERIAL.replace('\n', "\r\n"))),
        ("a b/my-lights.slang", "module my_lights;\npublic struct Light { public float power; public uint count; }"),
        ("library/value.slang", "#define VALUE 41u"),
    ]);
    assert!(folder.job("a b/my-lights.slang").is_include_only());
    let outcome = compile(&Job {
        libraries: [("noise".into(), folder.path("library"))].into(),
        defines: [("EXTRA".into(), "59u".into())].into(),
        ..folder.job("a b/lit.slang")
    });
    assert_eq!(folder.dependencies(&outcome, true), ["a b/lit.slang", "a b/my-lights.slang", "library/value.slang"]);
    let binary = outcome.module.unwrap();
    assert_eq!(entry_points(&binary), ["Vertex vs", "Fragment fs"]);
    assert_eq!(binary.argument_buffers, [1, 2]);
    assert!(has_constant(&binary, 41) && has_constant(&binary, 59));
    assert!(strings(&binary, Op::Name).contains(&"unused".to_owned()));
}

#[test]
fn errors_are_at_the_line_of_an_imported_file() {
    let folder = Folder::new(&[
        ("a.SLANG", "import broken;\n[numthreads(1, 1, 1)] void go() { f(); }"),
        ("broken.slang", "\n\nvoid f() { nope = 1; }"),
    ]);
    assert_has(&folder.error("a.SLANG"), &["broken.slang:3:12: undefined identifier 'nope'"]);
}

#[test]
fn a_module_is_one_whatever_it_is_called_and_may_have_parts() {
    let folder = Folder::new(&[
        ("a.slang", "module a;\nimport lib.shapes;\nimport \"lib/sizes.slang\";\n__include more;"),
        ("more.slang", "implementing a;\n[shader(\"compute\")] [numthreads(1, 1, 1)] void go() { keep(area()); }"),
        ("lib/shapes.slang", "module shapes;\nimport sizes;\npublic Size area() { return { 7001 }; }"),
        ("lib/sizes.slang", "module sizes;\npublic struct Size { public uint value; }\nuniform float gain = 2.5;
            ByteAddressBuffer hidden;\n[vk::binding(4)] RWStructuredBuffer<uint> all;\npublic void keep(Size s) { all[0] = s.value; }"),
        ("like-glsl.slang", "import glsl;\nRWStructuredBuffer<vec2> b;\n[numthreads(1, 1, 1)] void go() { b[0] = mix(b[1], b[2], 0.5); }"),
    ]);
    let program = folder.translate("a.slang");
    assert_eq!(crate::bindings(&program)[..3], ["globalParams 0.0", "hidden 0.1", "all 0.4"]);
    assert_has(&program.code[0].built_wgsl().unwrap().source, &["7001"]);
    assert_eq!(entry_points(&folder.compile("like-glsl.slang")), ["GLCompute go"]);
}
