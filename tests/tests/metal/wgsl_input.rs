//! What the reflection and the errors say of WGSL input.

use shaderx::compiler::model::{
    Access, Dimension, Program, ResourceKind, SampleType, SamplerKind, StorageFormat, Type, Value, WgslFeature,
};
use shaderx::compiler::{Diagnostic, Options, WgslDialect};
use shaderx::layout::Scalar;
use shaderx_tests::{msl, shader, wgsl};

use crate::{checked_msl, translate, try_translate};

const KERNEL: &str = "@compute @workgroup_size(1) fn main() {}";

fn read(text: &str) -> Program {
    translate("shader.wgsl", text, &Options::default())
}

fn error(text: &str) -> Diagnostic {
    try_translate("shader.wgsl", text, &Options::default()).unwrap_err()
}

fn line(error: &Diagnostic) -> Option<u32> {
    error.location.as_ref()?.line
}

fn buffer_type(program: &Program, index: usize) -> &Type {
    let ResourceKind::Buffer { ty, .. } = &program.interface.resources[index].kind else { panic!("not a buffer") };
    ty
}

#[test]
fn the_wgsl_target_gets_the_users_text() {
    let text = "/* mine /* all mine */ */\n@fragment fn main() {}\n@vertex fn half() -> @builtin(position) vec4f { return vec4f(); }\n";
    let program = read(text);
    let code = shader::wgsl(&program.code[0]).unwrap();
    assert_eq!((code.source.as_str(), code.features.as_slice()), (text, &[][..]));
    assert_eq!(program.interface.entry_points.iter().map(|it| &it.wgsl_name).collect::<Vec<_>>(), ["main", "half"]);
    checked_msl(&program);
}

#[test]
fn needed_features_are_reported() {
    use WgslFeature::*;
    let ballot = "@compute @workgroup_size(1) fn other() { _ = subgroupBallot(true); }";
    let cases: [(&str, &[_]); 7] = [
        ("enable f16, clip_distances;", &[ShaderF16, ClipDistances]),
        ("// enable f16;", &[]),
        (&format!("// Mine.\nenable f16,\nsubgroups;\n{ballot}"), &[ShaderF16, Subgroups]),
        (ballot, &[Subgroups]),
        ("var<immediate> shift: vec4f;", &[Immediates]),
        ("@group(0) @binding(0) var t: texture_storage_2d<r8unorm, write>;", &[TextureFormatsTier1]),
        ("@group(0) @binding(0) var t: texture_storage_2d<rgba8unorm, read_write>;", &[TextureFormatsTier2]),
    ];
    for (text, features) in cases {
        let program = read(&format!("{text}\n{KERNEL}"));
        let code = shader::wgsl(&program.code[0]).unwrap();
        assert_eq!(code.features, features, "{text}");
        assert_eq!(code.source.starts_with("enable subgroups;\n"), features.contains(&Subgroups));
        if features.contains(&Subgroups) {
            wgsl::check(code).unwrap();
        }
    }
}

#[test]
fn what_only_wgpu_has_reaches_metal_alone() {
    let text = "enable wgpu_binding_array;
        @group(0) @binding(0) var maps: binding_array<texture_2d<f32>>;
        @fragment @early_depth_test(force)
        fn main(@location(0) @interpolate(flat) index: u32) -> @location(0) vec4f {
            return textureLoad(maps[index], vec2(0), 0);
        }";
    let program = translate("shader.wgsl", text, &shader::options(|it| it.argument_buffers = [0].into()));
    assert!(checked_msl(&program).source.contains("[[early_fragment_tests]]"));
    let refusal = program.code[0].wgsl.clone().unwrap().unwrap_err();
    assert!(refusal.message.contains("wgpu_binding_array") && refusal.help.is_some(), "{refusal}");
    assert_eq!(line(&refusal), Some(2));
}

#[test]
fn a_binding_array_needs_no_directive() {
    let text = "// As for wgpu 29.
        @group(0) @binding(0) var maps: binding_array<texture_2d<f32>, 2>;
        @fragment fn main() -> @location(0) vec4f { return textureLoad(maps[1], vec2(0), 0); }";
    let program = translate("shader.wgsl", text, &shader::options(|it| it.wgsl_dialect = WgslDialect::Wgpu));
    assert_eq!(program.code[0].built_wgsl().unwrap().source, format!("enable wgpu_binding_array;\n{text}\n"));

    let refusal = translate("shader.wgsl", text, &Options::default()).code.remove(0).wgsl.unwrap().unwrap_err();
    assert!(refusal.to_string().contains("wgsl-dialect") && line(&refusal) == Some(2), "{refusal}");
}

#[test]
fn errors_are_at_the_users_line() {
    let cases = [
        ("\n\nconst x = ;", "expected", 3),
        ("// A\u{a0}comment.\nconst x =\u{a0}1.0;", "U+00A0", 2),
        ("fn f() {\n  let x: u32 = 1.5;\n}", "u32", 2),
        ("fn e() {}\nfn f() { _ = textureDimensions(1); }\nfn g() {}", "image", 2),
        ("\n@group(0) @binding(0) var<uniform> x: array<f32, 4>;", "stride", 2),
        ("@fragment fn f() {\n\n  workgroupBarrier();\n}", "", 1),
    ];
    for (text, part, expected_line) in cases {
        let error = error(&format!("{text}\n{KERNEL}"));
        assert!(error.to_string().contains(part) && line(&error) == Some(expected_line), "{text}\n{error}");
    }
    assert!(error("const x = 1;").message.contains("no entry point"));
}

#[test]
fn deep_text_is_refused_or_read() {
    let sum = |terms: usize| format!("\nfn f(x: u32) -> u32 {{ return x{}; }}\n{KERNEL}", " + x".repeat(terms));
    let choice = |arms: usize| format!("\nfn f(x: bool) {{ if x {{}}{} }}\n{KERNEL}", " else if x {}".repeat(arms));
    read(&sum(900));
    read(&choice(900));
    for text in [sum(200_000), choice(200_000), format!("\nconst x = {}1;", "(".repeat(200_000))] {
        assert_eq!(line(&error(&text)), Some(2));
    }
}

#[test]
fn what_doubles_at_each_declaration_is_refused() {
    let chain = |first: &str, next: &str| {
        let step = |n: usize| next.replace('N', &n.to_string()).replace('M', &(n - 1).to_string()) + "\n";
        format!("{first}\n{}{KERNEL}", String::from_iter((1..60).map(step)))
    };
    let cases = [
        (chain("const c0 = 1;", "const cN = array(cM, cM);"), 20),
        (chain("const c0 = array(1);", "const cN = array(array(cM, cM))[0];"), 20),
        (chain("struct S0 { a: f32 }", "struct SN { a: SM, b: SM }"), 18),
        (chain("alias A0 = f32;", "alias AN = array<AM, 2>; const zN = AN();"), 20),
    ];
    for (text, expected_line) in cases {
        let error = error(&text);
        assert!(error.message.contains("more than") && line(&error) == Some(expected_line), "{error}");
    }
}

#[test]
fn what_wgpu_lacks_is_refused_in_plain_words() {
    let cases = [
        ("\nenable atomic_vec2u_min_max;", "the extension `atomic_vec2u_min_max` cannot be translated"),
        ("\nrequires buffer_view;", "the language feature `buffer_view` cannot be translated"),
        ("\nfn f(x: i32) -> i32 { if x > 0 { return 1; } }", "`f` can reach its end without returning a value"),
        ("\nconst x = 1 / (2 - 2);", "it divides by zero"),
    ];
    for (text, part) in cases {
        let error = error(&format!("{text}\n{KERNEL}"));
        assert!(error.message.contains(part) && line(&error) == Some(2), "{error}");
    }
}

#[test]
fn scalar_constants_are_reflected() {
    let program = read(&format!(
        "const TYPED: u32 = COUNT * 2; const COUNT = 21; const MASK = 0xffffffff; const HALF = COUNT / 42.0;
         const ON = COUNT > 1; const UP = vec3(0, 1, 0); const DOWN = -UP; const ZERO = f32();
         const FIRST = array(10, 20)[0]; const DIAGONAL = length(vec2(3.0, 4.0)); const MIDDLE = mix(0.0, 4.0, 0.5);
         fn f() {{ const LOCAL = 1u; }} {KERNEL}"
    ));
    let found: Vec<_> =
        program.interface.constants.iter().map(|it| (&*it.name, it.value.scalar, it.value.bits)).collect();
    let expected = [
        ("TYPED", Scalar::U32, 42),
        ("COUNT", Scalar::I32, 21),
        ("MASK", Scalar::U32, 0xffff_ffff),
        ("HALF", Scalar::F32, 0x3f00_0000),
        ("ON", Scalar::Bool, 1),
        ("ZERO", Scalar::F32, 0),
        ("FIRST", Scalar::I32, 10),
        ("DIAGONAL", Scalar::F32, 0x40a0_0000),
        ("MIDDLE", Scalar::F32, 0x4000_0000),
    ];
    assert_eq!(found, expected);
}

#[test]
fn overrides_have_ids_keys_and_defaults() {
    let program = read(
        "override first = 2u; @id(0) override numbered: f32; override derived = first * 2; override width = 8;
         var<workgroup> tile: array<f32, width>;
         @compute @workgroup_size(4, first) fn main() { tile[derived] = numbered; }",
    );
    let overrides = program.interface.overrides.iter();
    let found: Vec<_> = overrides.map(|it| (it.id, &*it.wgsl_key, it.default, it.msl_macro.is_some())).collect();
    let value = |scalar, bits| Some(Value { scalar, bits });
    let expected = [
        (0, "0", None, false),
        (1, "first", value(Scalar::U32, 2), false),
        (2, "derived", None, false),
        (3, "width", value(Scalar::I32, 8), true),
    ];
    assert_eq!(found, expected);
    let entry = &program.interface.entry_points[0];
    assert_eq!((entry.workgroup_size, entry.workgroup_size_overrides), (Some([4, 2, 1]), [None, Some(1), None]));
    checked_msl(&program);
}

#[test]
fn structs_keep_their_names_and_sizes() {
    let program = read(
        "struct Light { turn: mat2x2f, @size(36) power: f32 }
         struct Scene { @align(64) first: u32, @align(16) light: Light }
         @group(0) @binding(0) var<uniform> scene: Scene;
         @group(0) @binding(1) var<storage, read_write> light: Light;
         @group(0) @binding(2) var<storage> unused: array<vec3f>;
         @compute @workgroup_size(1) fn main() { let chosen = scene.light; light = chosen; light.power += chosen.power; }",
    );
    let Type::Struct(scene) = buffer_type(&program, 0) else { panic!("not a struct") };
    let Type::Struct(light) = buffer_type(&program, 1) else { panic!("not a struct") };
    assert_eq!([(&*scene.name, scene.size), (&*light.name, light.size)], [("Scene", 128), ("Light", 56)]);
    assert_eq!(scene.members[1].ty, *buffer_type(&program, 1));
    assert!(matches!(light.members[0].ty, Type::Matrix { columns: 2, rows: 2, stride: 8, .. }));
    assert!(matches!(buffer_type(&program, 2), Type::Array { len: None, stride: 16, .. }));
    assert!(program.interface.resources[2].active_in.is_empty());

    let code = checked_msl(&program);
    assert_eq!(msl::layouts(code).unwrap()["Scene_"].offsets["light_"], scene.members[1].offset);
    assert!(code.source.contains("chosen") && !code.source.contains("std140"), "{}", code.source);
}

#[test]
fn a_name_that_looks_like_another_compilers_is_kept() {
    let program = read(
        "struct Light { color: vec4f, position: vec4f }
         struct Light_std140 { color: vec4f }
         @group(0) @binding(0) var<uniform> big: Light;
         @group(0) @binding(1) var<uniform> entryPointParam_small: Light_std140;
         @fragment fn main() -> @location(0) vec4f { return big.position + entryPointParam_small.color; }",
    );
    let Type::Struct(small) = buffer_type(&program, 1) else { panic!("not a struct") };
    assert_eq!((&*small.name, small.size), ("Light_std140", 16));
    assert_eq!(program.interface.resources[1].name, "entryPointParam_small");
}

#[test]
fn columns_count_characters() {
    let location = error(&format!("// é\nfn f() {{ /* é */ let x = missing; }}\n{KERNEL}")).location.unwrap();
    assert_eq!((location.line, location.column), (Some(2), Some(26)));
}

#[test]
fn textures_and_samplers_are_as_declared() {
    let program = read(
        "@group(0) @binding(0) var ramp: texture_1d<f32>;
         @group(0) @binding(1) var shadow: texture_depth_cube_array;
         @group(0) @binding(2) var loaded: texture_2d<f32>;
         @group(0) @binding(3) var unused_comparison: sampler_comparison;
         @group(0) @binding(4) var comparison: sampler_comparison;
         @group(0) @binding(5) var plain: sampler;
         @group(0) @binding(6) var written: texture_storage_2d<bgra8unorm, write>;
         @group(0) @binding(7) var both: texture_storage_1d<r32uint, read_write>;
         @fragment fn main(@location(0) at: vec3f) -> @location(0) vec4f {
             textureStore(written, vec2u(at.xy), textureLoad(loaded, vec2i(at.xy), 1));
             textureStore(both, 0, vec4(textureDimensions(ramp)));
             let lit = textureSampleCompare(shadow, comparison, at, 1, 0.5);
             return textureSample(ramp, plain, at.x) * textureLoad(ramp, 1, i32(at.z)) * lit;
         }",
    );
    let texture = |dimension, sample| ResourceKind::Texture { dimension, sample, multisampled: false };
    let storage = |dimension, format, scalar, access| ResourceKind::StorageTexture {
        dimension,
        format: Some(format),
        scalar,
        access,
    };
    let expected = [
        texture(Dimension::D1, SampleType::Float),
        texture(Dimension::CubeArray, SampleType::Depth),
        texture(Dimension::D2, SampleType::UnfilterableFloat),
        ResourceKind::Sampler(SamplerKind::Comparison),
        ResourceKind::Sampler(SamplerKind::Comparison),
        ResourceKind::Sampler(SamplerKind::Filtering),
        storage(Dimension::D2, StorageFormat::Bgra8Unorm, Scalar::F32, Access::Write),
        storage(Dimension::D1, StorageFormat::R32Uint, Scalar::U32, Access::ReadWrite),
    ];
    assert_eq!(program.interface.resources.iter().map(|it| it.kind.clone()).collect::<Vec<_>>(), expected);
    assert!(checked_msl(&program).source.contains("texture1d<float>"));
}

#[test]
fn an_external_texture_is_an_ordinary_one_on_metal() {
    let program = read(
        "@group(0) @binding(0) var video: texture_external; @group(0) @binding(1) var how: sampler;
         @fragment fn main(@location(0) uv: vec2f) -> @location(0) vec4f {
             return textureSampleBaseClampToEdge(video, how, uv) + textureLoad(video, textureDimensions(video) / 2);
         }",
    );
    wgsl::check(shader::wgsl(&program.code[0]).unwrap()).unwrap();
    assert!(checked_msl(&program).source.contains("texture2d<float> video_ [[texture(0)]]"));
}

#[test]
fn arguments_that_wgpu_would_trip_over_are_left_out() {
    let program = read(
        "requires fragment_depth;
         @fragment fn fs(@location(0) @interpolate(flat, first) id: u32) -> @builtin(frag_depth, less) f32 { return 0; }",
    );
    let code = shader::wgsl(&program.code[0]).unwrap();
    assert!(code.source.contains("@interpolate(flat) id: u32) -> @builtin(frag_depth) f32"), "{}", code.source);
    wgsl::check(code).unwrap();
}

#[test]
fn corner_cases_reach_metal() {
    let texts = [
        "@group(0) @binding(0) var image: texture_2d_array<f32>;
         @fragment fn f(@builtin(position) at: vec4f) -> @location(0) vec4f {
             return textureLoad(image, vec2u(at.xy), 1u, 0u);
         }",
        "@fragment fn f(@builtin(sample_mask) mask: u32) -> @builtin(sample_mask) u32 { return mask & 1; }",
        "override gain = 2.0; @compute @workgroup_size(1) fn f() { var unused = gain * 5; }",
    ];
    for text in texts {
        checked_msl(&crate::translate("odd.wgsl", text, &Options::default()));
    }
}

#[test]
fn writable_storage_in_a_vertex_stage_is_for_metal_alone() {
    let text = "@group(0) @binding(0) var<storage, read_write> at: vec4f;
        @vertex fn f() -> @builtin(position) vec4f {
            return at;
        }";
    let program = crate::translate("writable.wgsl", text, &Options::default());
    let refusal = program.code[0].refusals().next().unwrap().to_string();
    assert!(refusal.contains("writable.wgsl:3:20: writable storage in the vertex stage"), "{refusal}");
    checked_msl(&program);
}
